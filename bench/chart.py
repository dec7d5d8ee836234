"""A bar chart of speed ratios, as SVG."""

from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW = 600, 110, 60, 44, 26


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def bar_chart(title: str, ratios: dict[str, float]) -> str:
    """A bar for each ratio, and a line at 1. It has its own background, so that dark pages can show it."""
    scale = (WIDTH - LEFT - RIGHT) / max(1, *ratios.values())
    bottom = TOP + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 28}" role="img"'
        ' font-family="sans-serif" font-size="13" fill="#24292f">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" rx="6" fill="white"/>',
        text(16, 26, title, 'font-weight="bold"'),
    ]
    for row, (name, ratio) in enumerate(ratios.items()):
        y = TOP + ROW * row
        parts += [
            text(LEFT - 8, y + 14, name, 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{ratio * scale:.1f}" height="18" fill="#4c8eda"/>',
            text(LEFT + max(ratio, 1) * scale + 6, y + 14, f"{ratio:.1f}×"),
        ]
    parts += [
        f'<path d="M{LEFT + scale:.1f} {TOP - 4}V{bottom}" stroke="#24292f" stroke-dasharray="3 3"/>',
        text(LEFT + scale, bottom + 16, "best peer", 'text-anchor="middle"'),
    ]
    return "\n".join([*parts, "</svg>\n"])
