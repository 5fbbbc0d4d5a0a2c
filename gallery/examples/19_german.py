"""Can it be in my language?

Any phrase can be replaced, and the decimal mark can be a comma.
"""

from pathlib import Path

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

GERMAN = {
    "Confusion matrix": "Konfusionsmatrix",
    "Actual": "Befund",
    "Predicted": "Vorhersage",
    "Recall": "Trefferquote",
    "Precision": "Präzision",
    "Accuracy": "Genauigkeit",
    "Cohen's κ": "Cohens κ",
    "Correct": "Richtig",
    "Errors": "Falsch",
    "Share of actual class": "Anteil am Befund",
}

cm = read(DATA / "tumours.csv", threshold=0.5, classes=["gutartig", "bösartig"])
metrics = ["recall", "precision", "accuracy", "kappa"]
plot = plot_confusion_matrix(cm, normalize=True, metrics=metrics, words=GERMAN, decimal=",")
plot.save("german.png")
