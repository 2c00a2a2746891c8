"""Tiled maps, as XML (.tmx) or JSON (.tmj)."""
