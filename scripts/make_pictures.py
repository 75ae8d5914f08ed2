"""Draw docs/images/wavelets-a5.png, the picture in the README."""

from pathlib import Path

import exactscat as xs

TARGET = Path(__file__).parent.parent / "docs" / "images" / "wavelets-a5.png"

if __name__ == "__main__":
    figure = xs.plot_wavelets(xs.named_kernel(xs.character_table(xs.group("A5"))))
    figure.savefig(TARGET, dpi=80, metadata={"Software": None}, pil_kwargs={"optimize": True})
