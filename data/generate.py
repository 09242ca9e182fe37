"""Write the generated samples: cars.csv, dating.csv and lessons/iris_noisy.csv.

Run `python data/generate.py [FOLDER]`. The seeds are fixed, so every run gives the same files.
"""

import math
import random
import sys
from pathlib import Path
from typing import NamedTuple


class Spread(NamedTuple):
    """How a measurement is distributed in one class."""

    mean: float
    deviation: float
    low: float = 0
    high: float = math.inf

    def skewed(self, z: float) -> int:
        """The log-normal value with this mean and deviation at a standard score z."""
        variance = math.log(1 + (self.deviation / self.mean) ** 2)
        return round(self.mean * math.exp(z * math.sqrt(variance) - variance / 2))

    def holds(self, value: float) -> bool:
        """Whether a value lies in the range."""
        return self.low <= value <= self.high


# fuel: rows, horsepower, city mpg, correlation of their logarithms
CARS = {
    "gasoline": (150, Spread(295, 128, 74, 750), Spread(20, 4.6, 10, 37), -0.86),
    "diesel": (75, Spread(207, 42, 148, 255), Spread(26, 4.1, 19, 32), -0.82),
    "hybrid": (75, Spread(235, 91, 99, 573), Spread(35, 9.9, 18, 58), -0.78),
}
# opinion: rows, flyer miles a year, percent of time spent gaming
DATING = {
    "didntLike": (342, Spread(55_700, 16_700), Spread(6.5, 4.4)),
    "smallDoses": (331, Spread(10_400, 5_300), Spread(3.2, 2.7)),
    "largeDoses": (327, Spread(34_100, 9_800), Spread(10.1, 2.0)),
}
MOST_ICE_CREAM = 1.7  # litres a week, the same for every class


def car(dice: random.Random, power: Spread, economy: Spread, correlation: float) -> str:
    """Draw until both values are within the class's range."""
    while True:
        z = dice.gauss()
        other = correlation * z + math.sqrt(1 - correlation**2) * dice.gauss()
        hp, mpg = power.skewed(z), economy.skewed(other)
        if power.holds(hp) and economy.holds(mpg):
            return f"{hp},{mpg}"


def person(dice: random.Random, miles: Spread, game: Spread) -> str:
    """Nobody flies or plays less than nothing."""
    flown, played = (max(0, dice.gauss(own.mean, own.deviation)) for own in (miles, game))
    return f"{flown:.0f},{played:.2f},{dice.uniform(0, MOST_ICE_CREAM):.2f}"


def write(path: Path, header: str, rows: list[str], dice: random.Random) -> None:
    """Save the rows in random order."""
    dice.shuffle(rows)
    path.write_bytes("\n".join([header, *rows, ""]).encode())


def noisy_iris(dice: random.Random) -> str:
    """The real iris rows, with a row id and twenty columns of random numbers."""
    header, *rows = (Path(__file__).parent / "iris.csv").read_text().splitlines()
    lines = [f"id,{header}," + ",".join(f"noise{n}" for n in range(1, 21))]
    for number, row in enumerate(rows, 1):
        lines.append(f"{number},{row}," + ",".join(str(dice.randrange(100)) for _ in range(20)))
    return "\n".join([*lines, ""])


def main(folder: Path) -> None:
    """Write the three files."""
    (folder / "lessons").mkdir(exist_ok=True)
    (folder / "lessons" / "iris_noisy.csv").write_bytes(noisy_iris(random.Random(3)).encode())
    dice = random.Random(1)
    rows = [f"{car(dice, *own[1:])},{fuel}" for fuel, own in CARS.items() for _ in range(own[0])]
    write(folder / "cars.csv", "hp,city_mpg,fuel", rows, dice)
    dice = random.Random(2)
    rows = [
        f"{person(dice, *own[1:])},{name}" for name, own in DATING.items() for _ in range(own[0])
    ]
    write(folder / "dating.csv", "miles,game,ice_cream,opinion", rows, dice)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
