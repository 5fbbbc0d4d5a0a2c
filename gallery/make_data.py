"""Train small models and write their predictions to gallery/data. Needs scikit-learn."""

import re
import unicodedata
from itertools import product
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.ft2font import FT2Font
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

DATA = Path(__file__).parent / "data"
DIGITS = np.array("zero one two three four five six seven eight nine".split())
FONT_FAMILIES = ["DejaVuSans", "DejaVuSansMono", "DejaVuSerif", "STIXGeneral"]
CODE_POINTS = [*range(0x41, 0x100), *range(0x386, 0x3CF), *range(0x400, 0x460)]


def digits() -> None:
    pixels, labels = load_digits(return_X_y=True)
    splits = list(StratifiedKFold(5).split(pixels, labels))
    models = {
        "naive Bayes": GaussianNB(),
        "decision tree": DecisionTreeClassifier(random_state=0),
        "nearest centroid": NearestCentroid(),
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000)),
    }
    table = pd.DataFrame({"fold": 0, "actual": labels})
    for fold, (_, held_out) in enumerate(splits):
        table.loc[held_out, "fold"] = fold
    for name, model in models.items():
        table[name] = cross_val_predict(model, pixels, labels, cv=splits)
    table.to_csv(DATA / "digits_models.csv", index=False)
    first = table[["actual", "naive Bayes"]].rename(columns={"naive Bayes": "predicted"})
    first.to_csv(DATA / "digits.csv", index=False)
    (DATA / "digit_names.txt").write_text("\n".join(DIGITS) + "\n")


def tumours() -> None:
    features, benign = load_breast_cancer(return_X_y=True)
    model = make_pipeline(StandardScaler(), LogisticRegression())
    # Mean radius and texture alone, which leaves some errors to look at.
    scores = cross_val_predict(model, features[:, :2], 1 - benign, cv=5, method="predict_proba")
    table = pd.DataFrame({"actual": 1 - benign, "score": scores[:, 1].round(4)})
    table.to_csv(DATA / "tumours.csv", index=False)


def picture(letter: str, font: ImageFont.FreeTypeFont, rng: np.random.Generator) -> NDArray:
    """A small, blurred and slightly noisy picture of a letter."""
    image = Image.new("L", (64, 72))
    ImageDraw.Draw(image).text((32, 52), letter, fill=255, font=font, anchor="ms")
    pixels = np.asarray(image.filter(ImageFilter.GaussianBlur(1.5)).reduce(3), dtype=float).ravel()
    return pixels / np.linalg.norm(pixels) + rng.normal(0, 0.002, pixels.size)


def glyphs() -> None:
    files = sorted(Path(mpl.get_data_path(), "fonts", "ttf").glob("*.ttf"))
    named = {str(path): re.sub("-.*|Bol.*|Ita.*", "", path.stem) for path in files}
    fonts = {path: family for path, family in named.items() if family in FONT_FAMILIES}
    shared = set(CODE_POINTS).intersection(*(FT2Font(path).get_charmap() for path in fonts))
    letters = [c for c in map(chr, sorted(shared)) if unicodedata.category(c) in ("Lu", "Ll")]
    scripts = {c: unicodedata.name(c).split()[0].title() for c in letters if c != "µ"}
    rng, pictures, labels, families = np.random.default_rng(0), [], [], []
    for (path, family), size in product(fonts.items(), (42, 46)):
        font = ImageFont.truetype(path, size)
        pictures += [picture(letter, font, rng) for letter in scripts]
        labels += [f"{script} {letter}" for letter, script in scripts.items()]
        families += [family] * len(scripts)
    model, splits = KNeighborsClassifier(1), LeaveOneGroupOut()
    predicted = cross_val_predict(model, np.array(pictures), labels, groups=families, cv=splits)
    pairs = pd.DataFrame({"actual": labels, "predicted": predicted}).value_counts().sort_index()
    pairs.to_csv(DATA / "glyphs.csv")


if __name__ == "__main__":
    digits()
    tumours()
    glyphs()
