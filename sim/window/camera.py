"""Pan and zoom."""

from pygame import Rect

from sim.draw.view import View

_SMALLEST, _LARGEST, _LARGEST_FITTED = 1, 120, 84  # pixels to a square
_ZOOM_STEP = 1.2
_KEPT_IN_SIGHT = 60  # pixels of the map


class Camera:
    """Fits the whole map into its area until the user moves it."""

    def __init__(self) -> None:
        self.area, self.shape = Rect(0, 0, 1, 1), (1, 1)
        self._moved: View | None = None

    def frame(self, area: Rect, shape: tuple[int, int]) -> None:
        if shape != self.shape:
            self.fit()
        self.area, self.shape = area, shape

    def fit(self) -> None:
        self._moved = None

    @property
    def view(self) -> View:
        rows, columns = self.shape
        cell = max(_SMALLEST, min(_LARGEST_FITTED, self.area.width // columns, self.area.height // rows))
        return self._moved or View(self.area.centerx - columns * cell // 2, self.area.centery - rows * cell // 2, cell)

    def pan(self, across: int, down: int) -> None:
        left, top, cell = self.view
        self._show(View(left + across, top + down, cell))

    def zoom(self, notches: int, about: tuple[int, int]) -> None:
        """What is under `about` stays there."""
        view = self.view
        cell = round(view.cell * _ZOOM_STEP**notches)
        cell = max(_SMALLEST, min(_LARGEST, cell if cell != view.cell else cell + notches))
        x, y = view.in_squares(about)
        self._show(View(round(about[0] - x * cell), round(about[1] - y * cell), cell))

    def _show(self, view: View) -> None:
        bounds = view.bounds(self.shape)
        slack = (max(0, 2 * (length - _KEPT_IN_SIGHT)) for length in bounds.size)
        self._moved = View(*bounds.clamp(self.area.inflate(*slack)).topleft, view.cell)
