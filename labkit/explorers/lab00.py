"""Lab 00's explorer: Iris in three dimensions."""

from labkit.datasets import load_iris
from labkit.explorers.controls import menu, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.plots import scatter_classes


def explore_iris() -> Explorer:
    """Turn a scatter of three of the four measurements."""
    iris = load_iris()
    measurements = list(iris.columns[:-1])
    figure, ax = new_figure(height=4.6, subplot_kw={"projection": "3d"})
    ax.set_box_aspect(None, zoom=0.92)
    ax.locator_params(nbins=4)

    # Turning moves the axes themselves, so here the whole picture is backdrop.
    def prepare(left_out: str, turn: int, tilt: int) -> None:
        shown = [name for name in measurements if name != left_out]
        scatter_classes(ax, iris[shown], iris["species"], shown, legend=False)
        limits = [(iris[name].min(), iris[name].max()) for name in shown]
        ax.set(xlim=limits[0], ylim=limits[1], zlim=limits[2])
        ax.view_init(elev=tilt, azim=turn)
        if not figure.legends:
            figure.legend(loc="center right")

    def draw(turn: int, tilt: int) -> str:
        return f"150 iris flowers, turned by {turn}° and seen from {tilt}° above"

    return Explorer(
        "Iris in three dimensions",
        figure,
        draw,
        prepare,
        turn=slider("turn", -60, -180, 180, 5),
        tilt=slider("tilt", 20, 0, 90, 5),
        left_out=menu("leave out", measurements[0], measurements),
    )
