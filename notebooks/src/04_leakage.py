# %% [markdown] given=["45", "0.5"]
# # 04 · Leakage
#
# **A model passes its test with top marks, and then fails in the clinic. Who told it the answers?**
#
# **Leakage** is information that reaches a model in training or testing, and that it will not have
# in use. It raises no error. Its only symptom is good news, and few people investigate good news.
# You will learn to
#
# - recognise four kinds of leak, and measure how much each one flatters a model;
# - split by patient and by time;
# - use cross-validation, and know what its spread does not tell you.
#
# The lesson takes about 45 minutes. We judge every model by its balanced accuracy, so the baseline
# is always the same: the always-zero rule gets 0.5.

# %%
import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_lib import LogisticClassifier, confusion, split
from course_lib.datasets import load, simulate_patients
from course_lib.display import BASELINE, NEGATIVE, POSITIVE, new_plot, scorecard, show, table

# %% [markdown]
# ## Leak 1: a column that records the outcome
#
# A clinic wants to spot patients who have had a heart attack that nobody noticed. A colleague
# trains on the NHANES health survey, which has seven routine facts about each adult. They find one
# more column with a harmless name, add it, and fill its empty places with 0.
#
# We train the pipeline of lesson 01 twice, with the column and without it.

# %%
heart = load("heart_attack")
with_column = heart.X.assign(age_when_told=heart.extra["age_when_told"].fillna(0))
parts = split(heart.y, test=0.3, validation=0)


def screen(X_for_training, X_for_testing):
    """Train on the training rows, then flag each test row whose risk is above average."""
    model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticClassifier())
    model.fit(X_for_training.iloc[parts.train], heart.y[parts.train])
    risk = model.predict_proba(X_for_testing.iloc[parts.test])[:, 1]
    return confusion(heart.y[parts.test], risk >= heart.y[parts.train].mean())


column = {"leaky test": screen(with_column, with_column), "honest test": screen(heart.X, heart.X)}
scorecard(column, "recall", "precision", "balanced_accuracy")

# %% [markdown]
# With seven facts, the model finds 54 of the ill and raises 411 false alarms. With the extra
# column, it finds 75 and raises none. A result this good is a reason to look at the data.

# %%
filled = heart.extra["age_when_told"].notna()
for name, label in [("positives", 1), ("negatives", 0)]:
    print(f"filled in for {filled[heart.y == label].sum()} of {np.sum(heart.y == label):,} {name}")

# %% [markdown]
# The column answers the question "How old were you when you were told that you had a heart attack?"
# It is the label under another name.
#
# **Predict.** In the clinic nobody has been told yet, so the column is 0 for everyone. Will the
# colleague's model fall back to the honest model's result, or below it?

# %%
column["in use"] = screen(with_column, with_column.assign(age_when_told=0))
scorecard(column, "recall", "precision", "balanced_accuracy")

# %% [markdown]
# Far below: it finds nobody. With the answer in front of it, the model had no reason to learn from
# the other columns. This leak spoiled the model as well as the test, and no way of splitting the
# rows can stop it. Ask of every feature: **will I know this value at the moment of predicting?**
#
# ## Leak 2: the same patient on both sides
#
# The survey has one row for each person. A hospital has one row for each *visit*. We simulate 600
# patients with six blood values. Between one patient's visits, the values only wobble a little.


# %%
def hospital(visits, wobble, seed=0):
    rng = np.random.default_rng(seed)
    people = simulate_patients(600, prevalence=0.1, separation=1.5, features=6, seed=rng)
    patient = np.repeat(np.arange(600), visits)
    X = people.X[patient] + rng.normal(0, wobble, (len(patient), 6))
    return X, people.y[patient], patient


def nearest_neighbour(X, y, parts):
    model = KNeighborsClassifier(n_neighbors=1).fit(X[parts.train], y[parts.train])
    return confusion(y[parts.test], model.predict(X[parts.test]))


# %% [markdown] given=["0.3", "0.0081"]
# The model is the one from lesson 03 that copies the label of the most similar training row, its
# *nearest neighbour*. Large trees and neural networks can remember single rows too.
#
# Count by hand first. Ana has five visits, and each goes to the test set with the chance 0.3. One
# of them has landed there. She is a stranger to the model only if the other four land there too:
# 0.3 × 0.3 × 0.3 × 0.3 = 0.0081. So we expect the model to know nearly every patient in its test.
#
# The cure is `groups=`, which keeps each patient's rows together. It also keeps each part as near
# to the prevalence as whole patients allow.

# %%
X, y, patient = hospital(visits=5, wobble=0.2)
by_row = split(y, test=0.3, validation=0)
by_patient = split(y, test=0.3, validation=0, groups=patient)
for name, rows in [("by row", by_row), ("by patient", by_patient)]:
    known = np.isin(patient[rows.test], patient[rows.train])
    print(f"{name:<10}  test prevalence {y[rows.test].mean():.0%}, ", end="")
    print(f"{known.sum()} of {len(known)} test rows belong to a patient seen in training")

# %% [markdown]
# Which split tells the truth? In a simulation we can find out: we call in new patients.

# %%
X_new, y_new, _ = hospital(visits=5, wobble=0.2, seed=1)
in_use = KNeighborsClassifier(n_neighbors=1).fit(X, y).predict(X_new)
visits = {
    "leaky test": nearest_neighbour(X, y, by_row),
    "honest test": nearest_neighbour(X, y, by_patient),
    "in use": confusion(y_new, in_use),
}
scorecard(visits, "recall", "precision", "balanced_accuracy")

# %% [markdown]
# The split by row promises 0.946. New patients get 0.610, and the split by patient had warned us
# with 0.630. The first test measured how well the model recognises *people*, and we wanted it to
# recognise a disease.
#
# Now look for the leak's limits. Start at one visit, and add one at a time: how many does the leak
# need? Then raise the wobble, until a patient's visits no longer look alike.

# %%
from course_lib.display import explore, new_plots, plot_confusion, slider


def move_visits(axes, visits, wobble):
    X, y, patient = hospital(visits, wobble)
    lines = []
    for ax, name, groups in zip(axes, ["by row", "by patient"], [None, patient], strict=True):
        counts = nearest_neighbour(X, y, split(y, test=0.3, validation=0, groups=groups))
        plot_confusion(ax, counts)
        ax.set_title(f"split {name}")
        lines.append(f"{name:<10}  balanced accuracy {counts.balanced_accuracy:.2f}")
    return "\n".join(lines)


# %%
explore(
    new_plots(2, height=3),
    move_visits,
    alt="Two confusion matrices for the same model. Split by row, it finds most ill patients. "
    "Split by patient, it misses most of them.",
    visits=slider([1, 2, 3, 4, 5], start=3),
    wobble=slider([0.1, 0.2, 0.4, 0.7, 1.0, 2.0], start=0.2),
)

# %% [markdown]
# Two visits are enough. The gap closes only when a patient resembles themselves no more than they
# resemble a stranger. A group need not be a patient. If the model must work in a new hospital,
# group by hospital.
#
# ## Leak 3: the future predicts the past
#
# Now every patient comes once, but the disease changes. We simulate a virus whose two symptoms
# drift from week to week. We have records for 52 weeks, and the model will serve for the next 13.

# %%
rng = np.random.default_rng(0)
week = np.repeat(np.arange(52 + 13), 100)
ill = (rng.random(len(week)) < 0.1).astype(int)
drift = 4 * np.column_stack([np.cos(week / 12), np.sin(week / 12)])
symptoms = rng.normal(size=drift.shape) + ill[:, None] * drift
past = week < 52
shuffled = split(ill[past], test=0.25, validation=0)
by_time = split(ill[past], test=0.25, validation=0, time=week[past])

# %%
ax = new_plot("week", "strength of the first symptom", ylim=(-8, 9.5))
for label, name, colour, marker in [(0, "healthy", NEGATIVE, "."), (1, "ill", POSITIVE, "x")]:
    rows = past & (ill == label)
    ax.scatter(week[rows], symptoms[rows, 0], s=12, c=colour, marker=marker, lw=0.8, label=name)
first_test_week = week[by_time.test].min()
ax.axvspan(first_test_week - 0.5, 51.5, color=BASELINE, alpha=0.15, label="the latest weeks")
ax.legend(loc="upper right", ncols=3)
show(
    ax,
    alt="One symptom over a year. The healthy stay near zero, while the ill drift from high values "
    "to low ones. The last quarter of the year is shaded as the test set.",
)

# %% [markdown]
# A shuffled split tests on a patient from spring, after training on patients from the same week and
# from the summer that followed. In use, the model never has that help. With `time=`, the latest
# rows are the test set, and rows with the same timestamp stay together.

# %%
in_use = KNeighborsClassifier(n_neighbors=1).fit(symptoms[past], ill[past]).predict(symptoms[~past])
future = {
    "leaky test": nearest_neighbour(symptoms[past], ill[past], shuffled),
    "honest test": nearest_neighbour(symptoms[past], ill[past], by_time),
    "in use": confusion(ill[~past], in_use),
}
scorecard(future, "recall", "precision", "balanced_accuracy")

# %% [markdown]
# The shuffled test promises 0.881, the test on the latest weeks says 0.723, and the next weeks
# bring 0.650. No test can see the future, so even the honest one may be off in either direction.
# But it rehearses the right job. Make the test period as long as the time that the model must serve
# before you train it again.
#
# <!-- generated: library _engine.parts.by_time -->
#
# <details><summary>The library's own lines</summary>
#
# `by_time`, in `course_lib/_engine/parts.py`:
#
# ```python
# stamps, stamp, sizes = np.unique(time, return_inverse=True, return_counts=True)
# part = np.full(len(stamps), TRAIN)
# end = len(stamps)
# for name, share in shares.items():
#     latest_first = np.cumsum(sizes[:end][::-1])
#     gaps = np.abs(latest_first[: max(1, end - PARTS_AFTER[name])] - share * len(time))
#     start = end - 1 - int(gaps.argmin())
#     part[start:end], end = name, start
# return np.asarray(part[stamp])
# ```
#
# </details>
#
# <!-- end -->
#
# ## Cross-validation: every row gets a turn
#
# The honest tests above rest on few positives, because most went to training. **Cross-validation**
# uses them all. Divide the rows into five *folds*. Hold one fold out, train a fresh model on the
# other four, and predict the held-out rows. Do this five times.
#
# Here are two ways to make the folds, on real patients tested for thyroid disease.

# %%
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict, cross_val_score

thyroid = load("thyroid")
folds = StratifiedKFold(5, shuffle=True, random_state=0)
for name, cutter in [("cut in file order", KFold(5)), ("stratified", folds)]:
    positives = [int(thyroid.y[held].sum()) for _, held in cutter.split(thyroid.X, thyroid.y)]
    print(f"{name:<18} positives in each fold: {positives}")

# %% [markdown]
# This file happens to list the ill patients first. Cut in order, one fold holds all 151, and its
# model would train without a single positive. Stratified folds share them out evenly. With those,
# the whole method is one loop, and scikit-learn's `cross_val_score` gives the same numbers.

# %%
model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticClassifier())
by_hand = []
for train, held in folds.split(thyroid.X, thyroid.y):
    flagged = model.fit(thyroid.X.iloc[train], thyroid.y[train]).predict(thyroid.X.iloc[held])
    by_hand.append(confusion(thyroid.y[held], flagged).balanced_accuracy)
by_library = cross_val_score(model, thyroid.X, thyroid.y, cv=folds, scoring="balanced_accuracy")
print("by hand:     ", np.round(by_hand, 2))
print("scikit-learn:", np.round(by_library, 2))

# %% [markdown]
# The baseline should face the same folds. `ConstantClassifier` is the always-zero rule in the shape
# of a model.

# %%
from course_lib import ConstantClassifier

for metric in ["accuracy", "balanced_accuracy"]:
    values = cross_val_score(ConstantClassifier(), thyroid.X, thyroid.y, cv=folds, scoring=metric)
    print(f"always zero, {metric + ':':<18}", np.round(values, 2))

# %% [markdown] given=["4"]
# Its accuracy is 0.95 and its balanced accuracy 0.5. Our model beats that 0.5 in every fold.
#
# Cross-validation takes the place of the validation set. If you use it to choose a model, still
# keep a test set aside. And it cures no leak: for patients you need `StratifiedGroupKFold`, and for
# time you need `TimeSeriesSplit`.
#
# ## Leak 4: learning before the split
#
# A laboratory measures 5,000 genes in 200 patients, of whom 20 are ill. That is too many features,
# so a colleague keeps the 50 genes that differ most between ill and healthy. Then they
# cross-validate with care.
#
# **Predict.** We make every gene pure noise. What balanced accuracy will the colleague report?

# %%
from sklearn.feature_selection import SelectKBest

genes = simulate_patients(200, prevalence=0.1, separation=0, features=5000)
chosen = SelectKBest(k=50).fit_transform(genes.X, genes.y)
flagged = cross_val_predict(LogisticClassifier(), chosen, genes.y, cv=folds)
selection = {"leaky test": confusion(genes.y, flagged)}

choose_then_fit = make_pipeline(SelectKBest(k=50), LogisticClassifier())
flagged = cross_val_predict(choose_then_fit, genes.X, genes.y, cv=folds)
selection["honest test"] = confusion(genes.y, flagged)

new = simulate_patients(1000, prevalence=0.1, separation=0, features=5000, seed=1)
selection["in use"] = confusion(new.y, choose_then_fit.fit(genes.X, genes.y).predict(new.X))
scorecard(selection, "recall", "balanced_accuracy")

# %% [markdown]
# The colleague finds 17 of the 20 ill patients, from noise. Among 5,000 genes, some fit the labels
# by luck. They were chosen for fitting *all* the labels, so they also fit those in the held-out
# fold.
#
# The honest version differs in one thing: the choice is inside the pipeline, which is fitted
# afresh on the training rows of each fold. Filling gaps and scaling also learn from rows. Do they
# leak as much?

# %%
prepared = make_pipeline(SimpleImputer(), StandardScaler()).fit_transform(thyroid.X)
early = cross_val_predict(LogisticClassifier(), prepared, thyroid.y, cv=folds)
inside = cross_val_predict(model, thyroid.X, thyroid.y, cv=folds)
print(f"preparing before the split changes {np.sum(early != inside)} of {len(early):,} answers")

# %% [markdown]
# Here, hardly at all. A mean over thousands of rows barely depends on any one of them, and it never
# looks at the labels. Steps that use the labels are the dangerous ones. Put every step in the
# pipeline, and you need not guess.
#
# ## The four leaks, side by side

# %%
leaks = {"outcome column": column, "same patient": visits, "future": future, "selection": selection}
ax = new_plot("balanced accuracy", "leak", xlim=(0.4, 1.03), ylim=(3.5, -0.5), height=3)
for test, marker, colour in [("leaky test", "X", "C1"), ("honest test", "o", "C0")]:
    values = [results[test].balanced_accuracy for results in leaks.values()]
    ax.plot(values, list(leaks), marker, color=colour, markersize=10, label=test)
values = [results["in use"].balanced_accuracy for results in leaks.values()]
ax.plot(values, list(leaks), "s", color="black", fillstyle="none", markersize=14, label="in use")
ax.axvline(0.5, color=BASELINE, linestyle=":", label="always zero")
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4)
show(
    ax,
    alt="For each of the four leaks, the leaky test lies far above the result in use. The honest "
    "test lies near the result in use, except for the outcome column, which ruined the model.",
)

# %% [markdown]
# In the last three rows, the honest test made no model worse. It only told us earlier what the
# clinic would have told us later. In the first row the honest test belongs to a different model,
# the one without the column, and that model is the better one to use.
#
# ## A trap: the spread of the folds
#
# Reports often give the folds' mean "plus or minus" their standard deviation, a measure of how far
# they spread. Readers take that for the margin of error. If it were, it should depend on how many
# patients we have. Let us keep the patients, and change only the number of folds.

# %%
spread = {}
for count in [5, 20, 60]:
    cutter = StratifiedKFold(count, shuffle=True, random_state=0)
    values = cross_val_score(model, thyroid.X, thyroid.y, cv=cutter, scoring="balanced_accuracy")
    spread[f"{count} folds"] = {"mean": values.mean(), "standard deviation": values.std(ddof=1)}
table(spread, digits=2)

# %% [markdown] given=["95%"]
# The mean hardly moves, but the spread grows. It mostly tells us how few positives one fold holds.
#
# Statistics has a recipe for the error of a mean of $n$ *independent* values: go two standard
# deviations, divided by $\sqrt{n}$, to each side. With many values, that range holds the truth
# about 95% of the time. We can get many values by shuffling and cross-validating again and again.
#
# Let us test the promise on simulated studies. The truth is the result of each study's final model
# on a large number of new patients.

# %%
world = simulate_patients(20_000, prevalence=0.1, seed=1000)


def study(seed):
    data = simulate_patients(300, prevalence=0.1, seed=seed)
    values = []
    for shuffle in range(5):
        cutter = StratifiedKFold(5, shuffle=True, random_state=shuffle)
        for train, held in cutter.split(data.X, data.y):
            flagged = LogisticClassifier().fit(data.X[train], data.y[train]).predict(data.X[held])
            values.append(confusion(data.y[held], flagged).balanced_accuracy)
    truth = confusion(world.y, LogisticClassifier().fit(data.X, data.y).predict(world.X))
    return np.mean(values), 2 * np.std(values, ddof=1) / np.sqrt(25), truth.balanced_accuracy


# %%
means, margins, truths = np.transpose([study(seed) for seed in range(50)])
errors = means - truths
holds = np.abs(errors) <= margins
ax = new_plot("study", "reported minus true\nbalanced accuracy", ylim=(-0.2, 0.2))
for rows, style, name in [(holds, "oC0", "holds the truth"), (~holds, "xC1", "does not")]:
    ax.errorbar(np.flatnonzero(rows), errors[rows], margins[rows], fmt=style, lw=1, label=name)
ax.axhline(0, color="black", linewidth=1)
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
print(f"{holds.sum()} of {len(holds)} ranges hold the truth")
show(
    ax,
    alt="The reported range of each simulated study, measured from the truth. Many of the ranges "
    "lie wholly above or below zero.",
)

# %% [markdown]
# Only 36 of the 50 ranges hold the truth, far fewer than promised. The values are not independent.
# The models share most of their training rows, and every new shuffle reuses the same patients. If a
# study happened to get easy positives, all its folds are lucky together, and their spread cannot
# show it.
#
# So the spread of the folds is no *confidence interval*, the kind of range that keeps such a
# promise. [Lesson 10](10_confidence_intervals.ipynb) builds those. Nor is there an easy repair:
# [Bengio and Grandvalet](https://jmlr.org/papers/v5/grandvalet04a.html) proved that no formula gets
# the variance of cross-validation right on average for all data.
#
# ## Takeaways
#
# - A test is a rehearsal of real use. Give the model only what it will have then.
# - New patients call for `groups=`, and a later time calls for `time=`.
# - Every step that learns from rows belongs inside the pipeline.
# - No split removes a column that records the outcome. You must know where each column comes from.
# - Stratify your folds, and do not report their spread as a margin of error.
#
# ## Test yourself

# %% [markdown] given=["0.99"]
# **1.** A model predicts, on the day of arrival, who will get an infection in hospital. Its best
# feature is "days of antibiotics". The test set was split by patient and by time. Are you content?
#
# <details><summary>Answer</summary>
#
# No. Antibiotics are given *because* of the infection, and their days are counted after the stay.
# The column records the outcome, so it leaks in every split.
#
# </details>
#
# **2.** You have ten photographs of each skin mole. A stratified split of the photographs gives a
# recall of 0.99. What do you try first?
#
# <details><summary>Answer</summary>
#
# Split again with the patient as the group. Grouping by mole is not enough: two moles of one person
# share the skin, the camera and the light.
#
# </details>
#
# **3.** A colleague repeats cross-validation a thousand times, and the margin of error shrinks to
# almost nothing. What do they now know precisely?
#
# <details><summary>Answer</summary>
#
# The mean result for *these* patients, free of the luck of the shuffle. The luck of which patients
# entered the study is as large as before. Only more patients, above all more positives, reduce it.
#
# </details>
#
# Practise in [exercise set 04](../exercises/04_leakage.ipynb). Now that we can trust a test, we can
# try to improve a model: [lesson 05](05_weighted_loss.ipynb) makes training care about the rare
# class.
