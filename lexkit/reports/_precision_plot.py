"""Precision against coverage, as an SVG for the page of statistics."""

from collections.abc import Sequence

from lexkit.store import Json

_WIDTH, _HEIGHT = 260, 180
_TICKS = (0, 0.25, 0.5, 0.75, 1)
_MARKED = (0.5, 0.8)


def precision_plot(curve: Sequence[Json]) -> str:
    """Draw a point for each threshold that any held-out prediction reached."""
    points = {
        point["confidence"]: (point["coverage"] * _WIDTH, (1 - point["precision"]) * _HEIGHT)
        for point in curve
        if point["precision"] is not None
    }
    parts = []
    for tick in _TICKS:
        x, y = tick * _WIDTH, (1 - tick) * _HEIGHT
        parts += [
            f'<path class="grid" d="M{x} 0V{_HEIGHT}M0 {y}H{_WIDTH}"/>',
            f'<text x="{x}" y="{_HEIGHT + 14}" text-anchor="middle">{tick:.0%}</text>',
            f'<text x="-5" y="{y + 4}" text-anchor="end">{tick:.0%}</text>',
        ]
    parts.append(f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points.values())}"/>')
    for threshold in filter(points.__contains__, _MARKED):
        x, y = points[threshold]
        parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"/>')
        parts.append(f'<text x="{x:.1f}" y="{y + 15:.1f}" text-anchor="end">≥ {threshold}</text>')
    parts += [
        f'<text x="{_WIDTH / 2}" y="{_HEIGHT + 30}" text-anchor="middle">Held-out coverage</text>',
        f'<text transform="translate(-42 {_HEIGHT / 2}) rotate(-90)" text-anchor="middle">Precision</text>',
    ]
    frame = f"-55 -10 {_WIDTH + 75} {_HEIGHT + 48}"
    return f'<svg viewBox="{frame}" role="img" aria-label="Precision against coverage">{"".join(parts)}</svg>'
