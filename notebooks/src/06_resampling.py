# %% [markdown] given=["45"]
# # 06 · Resampling
#
# **If positives are rare, why not make more of them?**
#
# It is the most popular advice for rare classes: change the training rows until the classes are
# balanced. This is **resampling**. The article
# [Building and Evaluating Classification ML Models](https://towardsdatascience.com/building-and-evaluating-classification-ml-models-9c3f45038ef4)
# offers it as the second thing to try, after weights. You will learn to
#
# - resample in four ways;
# - see what each does to a model, with little data and with much;
# - avoid the mistake that makes pure noise look like a discovery.
#
# The lesson takes about 45 minutes.

# %%
import numpy as np

from course_lib import LogisticClassifier, confusion, oversample, smote, split, undersample
from course_lib.datasets import load, simulate_patients
from course_lib.display import NEGATIVE, POSITIVE, new_plot, new_plots, scorecard, show, table

# %% [markdown]
# ## Four ways to balance
#
# Take eleven patients. The capital letters are ill. **Oversampling** adds copies of positives. It
# must draw *with* replacement, because we need more copies than there are patients.
# **Undersampling** drops negatives. It draws *without* replacement, so that every row it keeps is a
# different patient.

# %%
rng = np.random.default_rng(0)
ill, healthy = list("ABC"), list("defghijk")
print("oversampled: ", *ill, *rng.choice(ill, 5, replace=True), "|", *healthy)
print("undersampled:", *ill, "|", *rng.choice(healthy, 3, replace=False))

# %% [markdown]
# Both lines are balanced. Count the *different* ill patients in each: still three.
#
# **SMOTE** ("synthetic minority oversampling technique") tries to do better than copies. It picks a
# positive and one of its nearest positive neighbours, and invents a patient at a random point on
# the line between them. Here is the point a quarter of the way along.

# %%
patient, neighbour = np.array([50, 30.0]), np.array([58, 34.0])  # Age and body mass index.
print("invented patient:", patient + 0.25 * (neighbour - patient))

# %% [markdown]
# The fourth way does **both**: it drops some negatives, then copies positives for the rest. Each
# way takes a `ratio`, the positives divided by the negatives afterwards. A ratio of 1 is full
# balance.


# %%
def both(X, y, *, ratio=1.0, seed=0):
    # To multiply the ratio by 16, keep 1 negative in 4, then make 4 times as many positives.
    halfway = np.sqrt(ratio * np.sum(y == 1) / np.sum(y == 0))
    return oversample(*undersample(X, y, ratio=halfway, seed=seed), ratio=ratio, seed=seed)


ways = {"oversample": oversample, "SMOTE": smote, "undersample": undersample, "both": both}

# %% [markdown]
# Let us watch them work on 200 simulated patients, of whom 10 are ill. A larger cross means more
# copies. The shaded area is where a model flags. This model lets the 5 nearest training rows vote.

# %%
from sklearn.neighbors import KNeighborsClassifier

few = simulate_patients(200, prevalence=0.05)
unseen = simulate_patients(1000, prevalence=0.05, seed=1)
ticks = np.linspace(-3.5, 4.5, 60)
grid = np.dstack(np.meshgrid(ticks, ticks)).reshape(-1, 2)


# %%
def move_ratio(ax, way, ratio):
    X, y = ways[way](few.X, few.y, ratio=ratio)
    model = KNeighborsClassifier(5).fit(X, y)
    flagged = model.predict(grid).reshape(60, 60)
    ax.contourf(ticks, ticks, flagged, [0.5, 1.5], colors=POSITIVE, alpha=0.2)
    places, copies = np.unique(X[y == 1], axis=0, return_counts=True)
    ax.scatter(*X[y == 0].T, s=8, color=NEGATIVE)
    ax.scatter(*places.T, s=14 * copies, marker="x", color=POSITIVE, linewidth=1.2)
    new = confusion(unseen.y, model.predict(unseen.X))
    return (
        f"training: {np.sum(y == 1)} positive rows at {len(places)} places, "
        f"{np.sum(y == 0)} negative rows\n"
        f"new patients: {new.tp} found, {new.fn} missed, {new.fp} false alarms"
    )


# %%
from course_lib.display import explore, slider

ax = new_plot("first blood value", "second blood value", xlim=(-3.5, 4.5), ylim=(-3.5, 4.5))
ax.plot([], "x", color=POSITIVE, label="positive")
ax.plot([], ".", color=NEGATIVE, label="negative")
ax.legend(loc="lower right")
explore(
    ax,
    move_ratio,
    alt="Resampled training rows, and the area that the model flags. SMOTE's invented positives "
    "lie on straight lines between the real ones.",
    way=slider(ways, start="SMOTE"),
    ratio=slider([0.06, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0], start=1.0),
)

# %% [markdown]
# Try three things, and read the counts under the picture each time.
#
# - With SMOTE, raise the ratio from its lowest value. The invented patients fill the lines between
#   the real ones. They never appear outside them, although real new patients do.
# - Choose oversampling. From which ratio on does the shaded area stop changing?
# - Choose undersampling at full balance. How many rows are left to learn from?
#
# <!-- generated: library resampling.oversample resampling.undersample resampling.smote -->
#
# <details><summary>The library's own lines</summary>
#
# `oversample`, in `course_lib/resampling.py`:
#
# ```python
# X, y, minority, majority = _two_classes(X, y, ratio)
# extra = round(ratio * len(majority)) - len(minority)
# copies = generator(seed).choice(minority, extra, replace=True)
# rows = np.append(np.arange(len(y)), copies)
# return X[rows], y[rows]
# ```
#
# `undersample`, in `course_lib/resampling.py`:
#
# ```python
# X, y, minority, majority = _two_classes(X, y, ratio)
# count = min(max(1, round(len(minority) / ratio)), len(majority))
# kept = generator(seed).choice(majority, count, replace=False)
# rows = np.sort(np.append(minority, kept))
# return X[rows], y[rows]
# ```
#
# `smote`, in `course_lib/resampling.py`:
#
# ```python
# X, y, minority, majority = _two_classes(feature_table(X), y, ratio)
# if len(minority) <= whole_number(neighbors, "neighbors"):
#     raise ValueError(
#         f"y has {len(minority)} minority row(s), but neighbors={neighbors} needs at least "
#         f"{neighbors + 1}. Lower neighbors, or use oversample."
#     )
# rng = generator(seed)
# points = X[minority]
# extra = round(ratio * len(majority)) - len(minority)
# start = rng.integers(len(points), size=extra)
# end = nearest_others(points, neighbors)[start, rng.integers(neighbors, size=extra)]
# step = rng.random((extra, 1))
# invented = points[start] + step * (points[end] - points[start])
# return np.vstack([X, invented]), np.append(y, y[minority[start]])
# ```
#
# </details>
#
# <!-- end -->
#
# ## The popular fix, on real patients
#
# We return to the search for undiagnosed diabetes. The order of work matters: **split first, and
# resample only the training rows.** We scale before resampling, because SMOTE measures distances.

# %%
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

data = load("diabetes")
parts = split(data.y, test=0.2, validation=0.3)
prepare = make_pipeline(SimpleImputer(), StandardScaler()).fit(data.X.iloc[parts.train])
X_train, X_validation, X_test = (
    prepare.transform(data.X.iloc[rows]) for rows in (parts.train, parts.validation, parts.test)
)
y_train, y_validation, y_test = data.y[parts.train], data.y[parts.validation], data.y[parts.test]

# %%
plain = LogisticClassifier().fit(X_train, y_train)
results = {
    "always zero": confusion(y_validation, np.zeros_like(y_validation)),
    "plain": confusion(y_validation, plain.predict(X_validation)),
}
for name, way in ways.items():
    model = LogisticClassifier().fit(*way(X_train, y_train))
    results[name] = confusion(y_validation, model.predict(X_validation))
scorecard(results, "recall", "precision", "balanced_accuracy")

# %% [markdown]
# The plain model finds nobody, and each of the four ways finds more than half of the ill. Many
# tutorials stop here. But lesson 05 taught us to ask what a lower threshold would have done.
#
# **Predict.** We draw a line through everything that the *plain* model can do, one point for each
# threshold. A resampled model that has learned something new will lie above the line: more found,
# for the same false alarms. Which of the four ways will get there?

# %%
risk = plain.predict_proba(X_validation)[:, 1]
line = [confusion(y_validation, risk >= threshold) for threshold in np.geomspace(0.02, 1, 200)]
ax = new_plot("false alarms", "ill patients found")
ax.plot([c.fp for c in line], [c.tp for c in line], "k", lw=1, label="plain, at every threshold")
for (name, way), marker in zip(ways.items(), "o^vs", strict=True):
    models = [LogisticClassifier().fit(*way(X_train, y_train, ratio=r)) for r in [0.2, 0.4, 0.7, 1]]
    dots = [confusion(y_validation, model.predict(X_validation)) for model in models]
    ax.plot([c.fp for c in dots], [c.tp for c in dots], marker, fillstyle="none", ms=8, label=name)
ax.legend(loc="lower right")
show(
    ax,
    alt="Ill patients found against false alarms. The plain model's thresholds make a rising line. "
    "All four ways of resampling, at four ratios each, lie close to that line.",
)

# %% [markdown]
# None of them, beyond a few patients either way. Each way appears at the ratios 0.2, 0.4, 0.7 and
# 1, from left to right. A higher ratio moves the model *along* the line, as a lower threshold does.
#
# For oversampling the reason is exact. A row that appears 20 times pays its loss 20 times, so a
# copy is a weight.

# %%
from sklearn.linear_model import LogisticRegression

times = np.where(y_train == 1, 20, 1)
copied = LogisticClassifier().fit(np.repeat(X_train, times, axis=0), np.repeat(y_train, times))
weighted = LogisticRegression(class_weight={1: 20, 0: 1}, tol=1e-8).fit(X_train, y_train)
print("coefficients with copies:            ", copied.coef_.round(2))
print("scikit-learn's, with weights instead:", weighted.coef_[0].round(2))

# %% [markdown]
# ## When more copies stop helping
#
# The article warns that past some point oversampling only repeats information: training looks
# ideal, and validation does not. A logistic regression is too simple to remember single patients,
# so we test this with the vote of the 5 nearest rows. We score it on the rows that it trained on,
# and on the untouched validation rows.


# %%
def train_and_validate(model, X, y, X_held, y_held):
    model.fit(X, y)
    return confusion(y, model.predict(X)), confusion(y_held, model.predict(X_held))


ratios, voters = [0.05, 0.1, 0.2, 0.35, 0.6, 1], KNeighborsClassifier(5)
by_ratio = {name: [] for name in ways}
for name, way in ways.items():
    for ratio in ratios:
        X, y = way(X_train, y_train, ratio=ratio)
        by_ratio[name].append(train_and_validate(voters, X, y, X_validation, y_validation))

# %%
axes = new_plots(4, height=3)
for ax, (name, pairs) in zip(axes, by_ratio.items(), strict=True):
    ax.plot(ratios, [seen.balanced_accuracy for seen, _ in pairs], "o--", ms=4, label="training")
    ax.plot(ratios, [held.balanced_accuracy for _, held in pairs], "s-", ms=4, label="validation")
    ax.axhline(0.5, color="grey", linestyle=":", label="always zero")
    ax.set(title=name, xlabel="ratio", ylabel="balanced accuracy", ylim=(0.45, 1))
ax.figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
show(
    axes,
    alt="Balanced accuracy against the ratio, for each way. With oversampling and SMOTE the "
    "training score climbs to nearly one, and the validation score stays far below. The gap is "
    "smallest with undersampling.",
)

# %% [markdown]
# The warning is right. Here are the numbers behind the first panel.

# %%
rows = {}
for ratio, (seen, held) in zip(ratios, by_ratio["oversample"], strict=True):
    rows[f"ratio {ratio}"] = {
        "positive rows": seen.tp + seen.fn,
        "training recall": seen.recall,
        "validation recall": held.recall,
    }
table(rows, digits=2)

# %% [markdown]
# The first copies help. Then each ill patient has enough copies to win the vote around itself, and
# nothing more happens. From 704 positive rows to 2,012, validation recall stays at 0.26. Training
# recall is perfect, because the model is asked about the very rows that it has stored.
#
# Undersampling has nothing to repeat, and with this model it validates better than oversampling.
# But it throws patients away. When can we afford that?
#
# ## How much data do you have?
#
# The article gives two rules: undersample when data is plentiful, and do both when data is middling
# and the imbalance is mild. We try them with logistic regression on simulated patients with 20
# features. The plain model competes too, with its threshold at the prevalence.


# %%
def compare_ways(size, prevalence, seed):
    train = simulate_patients(size, prevalence=prevalence, features=20, seed=seed)
    held = simulate_patients(5000, prevalence=prevalence, features=20, seed=100 + seed)
    scores = []
    for X, y in [*(way(train.X, train.y) for way in ways.values()), (train.X, train.y)]:
        model = LogisticClassifier().fit(X, y)
        # y.mean() is 0.5 after balancing, and the prevalence for the plain model.
        seen = confusion(y, model.predict_proba(X)[:, 1] >= y.mean())
        new = confusion(held.y, model.predict_proba(held.X)[:, 1] >= y.mean())
        scores.append([seen.balanced_accuracy, new.balanced_accuracy])
    return scores


# %%
sizes, names = [300, 1000, 3000, 10_000], [*ways, "plain"]
by_size = {}
for prevalence in [0.02, 0.2]:
    runs = [[compare_ways(size, prevalence, seed) for size in sizes] for seed in range(4)]
    by_size[prevalence] = np.mean(runs, axis=0).T  # Training or validation, then way, then size.

# %%
axes = new_plots(2, height=3.8)
for ax, (prevalence, (seen, held)) in zip(axes, by_size.items(), strict=True):
    for i, style in enumerate(["oC0", "^C1", "vC2", "sC3", "*k"]):
        ax.plot(sizes, seen[i], style + ":", lw=1, fillstyle="none")
        ax.plot(sizes, held[i], style + "-", lw=1.2, label=names[i])
    ax.set(xscale="log", xlabel="training rows before resampling", ylabel="balanced accuracy")
    ax.set(title=f"prevalence {prevalence:.0%}", ylim=(0.55, 1.02))
    ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
ax.legend(title="solid: validation\ndotted: training", loc="lower right", ncols=2)
show(
    axes,
    alt="Training and validation scores against the size of the data. They start far apart when "
    "positives are few, and meet as the data grows. With mild imbalance all ways score alike.",
)

# %% [markdown]
# Each point is the mean of 4 runs. These are the validation scores of the left panel.

# %%
held = by_size[0.02][1]
headings = [f"{size:,} rows, {round(0.02 * size)} ill" for size in sizes]
rows = {name: dict(zip(headings, held[i], strict=True)) for i, name in enumerate(names)}
table(rows, digits=2)

# %% [markdown]
# **The first rule holds.** With 200 ill patients, undersampling keeps only 200 of the healthy, and
# scores as well as the ways that train on everyone. "Plentiful" means many *positives*.
#
# **The second rule does no harm, but gains nothing here.** When the imbalance is mild, as in the
# right panel, all four ways score nearly alike.
#
# With 6 ill patients, every way trains almost perfectly and validates badly. Which of them does
# worst changes with the seed. At no size does any way clearly beat the plain model with a lower
# threshold. What lifts every line is more real patients.
#
# ## The trap: resampling before the split
#
# It is convenient to balance the whole table once, and then go on as usual. We try that on 1,000
# patients whose features are pure noise, with one nearest neighbour and five folds.
#
# **Predict.** Flagging at random gives an F1 near the prevalence, 0.05. What will we get?

# %%
from sklearn.model_selection import StratifiedKFold, cross_val_predict

noise = simulate_patients(1000, prevalence=0.05, separation=0, features=10)
folds, nearest = StratifiedKFold(5, shuffle=True, random_state=0), KNeighborsClassifier(1)

X_all, y_all = smote(noise.X, noise.y)
wrong = confusion(y_all, cross_val_predict(nearest, X_all, y_all, cv=folds))

flagged = np.zeros_like(noise.y)
for train, held in folds.split(noise.X, noise.y):
    flagged[held] = nearest.fit(*smote(noise.X[train], noise.y[train])).predict(noise.X[held])
right = confusion(noise.y, flagged)
scorecard({"SMOTE, then split": wrong, "split, then SMOTE": right}, "recall", "f1", digits=2)

# %% [markdown]
# An F1 of 0.91, from data with nothing in it. Resampling inside each fold gives the true answer,
# 0.07, which is about what guessing earns.
#
# Two things went wrong. First, each invented row in a held-out fold has close relatives in
# training. That is the leak of [lesson 04](04_leakage.ipynb), the same patient on both sides.
# Second, the held-out rows are now half positive. That alone is enough to mislead. To see it, we
# take our one look at the diabetes test set, and count the same model's answers twice.

# %%
X_balanced, y_balanced = oversample(X_test, y_test)
model = LogisticClassifier().fit(*oversample(X_train, y_train))
tests = {
    "real test rows": confusion(y_test, model.predict(X_test)),
    "balanced test rows": confusion(y_balanced, model.predict(X_balanced)),
}
scorecard(tests, "prevalence", "recall", "precision", "f1", digits=2)

# %% [markdown]
# Nothing leaked, and the model is the same. Yet precision jumps from 0.09 to 0.69: each found
# patient is now counted many times, and each false alarm once. The clinic will see the first row.
#
# ## Takeaways
#
# - Split first. Resample the training rows only, and in cross-validation do it inside each fold.
# - Copies and invented rows add no new patients. A high training score after oversampling says
#   little about new ones.
# - For a logistic regression, resampling does about what a lower threshold does. Compare with that
#   before you give it credit.
# - With plenty of positives, undersampling saves much work and loses little.
#
# ## Test yourself

# %% [markdown] given=["40", "4,000", "0.25", "1,000", "960", "160", "3,840", "20%", "0.4"]
# **1.** A training set has 40 positives and 4,000 negatives. You want the ratio 0.25. What does
# oversampling add, what does undersampling drop, and what is the prevalence afterwards?
#
# <details><summary>Answer</summary>
#
# Oversampling needs 1,000 positive rows, so it adds 960 copies. Undersampling keeps 160 negatives
# and drops 3,840. Either way there is one positive for four negatives: the prevalence is 20%.
#
# </details>
#
# **2.** One feature is `ever_smoked`, which is 0 or 1. What can SMOTE make of it?
#
# <details><summary>Answer</summary>
#
# A value such as 0.4, between a smoker and a non-smoker. No real patient has it, and only positives
# get it. A flexible model can learn that such values mean "ill", which is of no use in the clinic.
#
# </details>
#
# **3.** A paper studies a rare disease. Its test set has as many positives as negatives, and its
# precision is excellent. What do you ask the authors?
#
# <details><summary>Answer</summary>
#
# How did the test set become balanced? If they oversampled before splitting, every number is
# spoiled. If they only dropped negatives, recall and specificity stand, but precision and F1 are
# far too high for real use.
#
# </details>
#
# Practise in [exercise set 06](../exercises/06_resampling.ipynb). Twice now, a remedy has turned
# out to be a threshold in disguise. [Lesson 07](07_thresholds_and_curves.ipynb) studies the
# threshold itself.
