# %% [markdown] given=["45", "40%"]
# # 09 · Calibration
#
# **The model says that your risk is 40%. Should you believe it?**
#
# A curve or a recall depends only on the *order* of the scores. A patient who is deciding on an
# operation needs the number itself to be true. You will learn to
#
# - check probabilities with a reliability diagram and the Brier score;
# - repeat a published study of what weights and resampling do to them;
# - repair them, and carry a model to a clinic with another prevalence.
#
# The lesson takes about 45 minutes.

# %%
import numpy as np

from course_lib import LogisticClassifier, brier_score, confusion, reliability, roc_auc, split
from course_lib.datasets import load, simulate_patients
from course_lib.display import BASELINE, new_plots, plot_reliability, show, table

# %% [markdown] given=["20"]
# ## Two doctors
#
# One patient cannot prove a probability wrong, but a group can. Probabilities are **calibrated**
# if, among the rows given the probability $p$, the share $p$ is positive.
#
# Here are 20 patients. Of the first ten, one is ill. Of the last ten, three are. Two doctors agree
# on who is at higher risk, and give different numbers. A lazy third doctor tells everyone the
# prevalence.

# %%
outcome = np.array([1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0])
doctors = {
    "careful": np.repeat([0.1, 0.3], 10),
    "alarmed": np.repeat([0.5, 0.8], 10),
    "lazy": np.repeat([0.2, 0.2], 10),
}

# %% [markdown]
# **Predict.** Which doctors are calibrated? Can ROC AUC tell the careful one from the alarmed one?
#
# We also compute the **Brier score**: the mean squared gap between the probability and the label.
# Lower is better.

# %%
from sklearn.metrics import brier_score_loss

rows = {}
for name, said in doctors.items():
    rows[name] = {
        "ROC AUC": roc_auc(outcome, said),
        "Brier, by hand": np.mean((said - outcome) ** 2),
        "course_lib": brier_score(outcome, said),
        "scikit-learn": brier_score_loss(outcome, said),
    }
table(rows)

# %% [markdown]
# ROC AUC cannot see the alarmed doctor's mistake. The Brier score can: 0.355 against 0.150.
#
# The lazy doctor is calibrated too, since four of the 20 are ill. So calibration alone does not
# make a model useful. The Brier score rewards both true numbers and a good order, and the lazy
# doctor's 0.160 is its baseline. For a rare class that baseline is tiny, so always print it.
#
# <!-- generated: library calibration.brier_score -->
#
# <details><summary>The library's own lines</summary>
#
# `brier_score`, in `course_lib/calibration.py`:
#
# ```python
# truth, p = truth_and_probabilities(y_true, probabilities, positive)
# return float(np.mean((p - truth) ** 2))
# ```
#
# </details>
#
# <!-- end -->
#
# ## When we know the true risk
#
# Lessons 05 and 06 gave us four remedies for a rare class. We fit a plain logistic regression, and
# one with each remedy.

# %%
from course_lib import oversample, smote, undersample


def five_models(X, y, seed=0):
    models = {
        "plain": LogisticClassifier().fit(X, y),
        "weights": LogisticClassifier(weights="balanced").fit(X, y),
    }
    for name, way in [("undersample", undersample), ("oversample", oversample), ("SMOTE", smote)]:
        models[name] = LogisticClassifier().fit(*way(X, y, seed=seed))
    return models


# %% [markdown]
# Simulated patients have one great advantage: we know each one's true risk. So we can lay every
# prediction beside the right answer.

# %%
old = simulate_patients(4000, prevalence=0.05, separation=1.5, features=4)
new = simulate_patients(10_000, prevalence=0.05, separation=1.5, features=4, seed=1)
models = five_models(old.X, old.y)
risks = {name: model.predict_proba(new.X)[:, 1] for name, model in models.items()}

# %%
axes = new_plots(5, height=2.2)
for ax, (name, risk) in zip(axes, risks.items(), strict=True):
    ax.plot([0, 1], [0, 1], color=BASELINE, linestyle=":", linewidth=1)
    ax.scatter(new.probabilities[:1000], risk[:1000], s=4)
    ax.set(title=name, xlabel="true risk", ylabel="predicted risk", xticks=[0, 1], yticks=[0, 1])
show(
    axes,
    alt="Predicted against true risk for five models. The plain model follows the diagonal. All "
    "four remedies bend far above it, in the same way.",
)

# %%
near = np.abs(new.probabilities - 0.05) < 0.005
rows = {}
for name, risk in {"true risk": new.probabilities, **risks}.items():
    rows[name] = {
        "says to those near 0.05": risk[near].mean(),
        "ROC AUC": roc_auc(new.y, risk),
        "Brier": brier_score(new.y, risk),
    }
rows["baseline"] = {"Brier": brier_score(new.y, np.full(len(new.y), old.y.mean()))}
table(rows)

# %% [markdown] given=["2022"]
# The plain model is almost as good as the truth itself. The rare class did it no harm. Every remedy
# tells a patient whose risk is 0.05 that it is about one half, and has a Brier score far worse than
# the baseline. ROC AUC notices nothing.
#
# ## Repeat a published study
#
# In 2022, van den Goorbergh, van Smeden, Timmerman and Van Calster tested undersampling,
# oversampling and SMOTE with logistic regression
# ([JAMIA, "The harm of class imbalance corrections for risk prediction models"](https://doi.org/10.1093/jamia/ocac093)).
# They reported three things:
#
# 1. The risks were strongly overestimated.
# 2. ROC AUC did not rise.
# 3. Moving the plain model's threshold gave similar recall and specificity.
#
# One simulation is one anecdote. We test all three claims on 20 fresh simulations, and on 20 splits
# of each of three real data sets.

# %%
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def patients(source, seed=0):
    if source == "simulated":
        data = simulate_patients(5000, prevalence=0.05, separation=1.5, features=4, seed=seed)
    else:
        data = load(source)
    X, parts = np.asarray(data.X), split(data.y, test=0.3, validation=0, seed=seed)
    X = make_pipeline(SimpleImputer(), StandardScaler()).fit(X[parts.train]).transform(X)
    return X[parts.train], data.y[parts.train], X[parts.test], data.y[parts.test]


# %% [markdown]
# For the third claim, each remedy uses the threshold 0.5. The plain model gets the threshold that
# flags the same share of the *training* rows, so the test rows help neither side.


# %%
def trial(source, seed):
    X, y, X_test, y_test = patients(source, seed)
    models = five_models(X, y, seed)
    plain_seen, plain = (models["plain"].predict_proba(rows)[:, 1] for rows in (X, X_test))
    for name, model in models.items():
        risk = model.predict_proba(X_test)[:, 1]
        threshold = np.quantile(plain_seen, 1 - model.predict(X).mean())
        own, moved = confusion(y_test, risk >= 0.5), confusion(y_test, plain >= threshold)
        gain = roc_auc(y_test, risk) - roc_auc(y_test, plain)
        decisions = own.recall, moved.recall, own.precision, moved.precision
        yield source, name, risk.mean(), gain, *decisions


# %%
import pandas as pd

sources = ["simulated", "diabetes", "heart_attack", "thyroid"]
measures = ["recall", "plain's recall", "precision", "plain's precision"]
trials = pd.DataFrame(
    [row for source in sources for seed in range(20) for row in trial(source, seed)],
    columns=["data", "model", "mean risk", "AUC gain", *measures],
)
mean_risk = trials.pivot_table("mean risk", "data", "model", sort=False)
table(mean_risk.to_dict("index"))

# %% [markdown]
# **The first claim holds.** The plain model's mean risk is the prevalence. Every remedy multiplies
# it: about twice or more for thyroid disease, where the blood tests leave little doubt, and many
# times over elsewhere. The weaker the features, the more a model leans on the prevalence that it
# was shown. Now the order of the patients.

# %%
remedies = trials[trials.model != "plain"]
axes = new_plots(4, height=2.6)
for ax, (source, runs) in zip(axes, remedies.groupby("data", sort=False), strict=True):
    ax.axvline(0, color=BASELINE, linewidth=1)
    ax.scatter(runs["AUC gain"], runs.model, s=14, alpha=0.4)
    ax.set(title=source, xlabel="gain in ROC AUC", ylabel="remedy", xlim=(-0.05, 0.05))
    ax.tick_params(labelleft=ax is axes[0])
    ax.yaxis.label.set_visible(ax is axes[0])
gains = remedies.groupby(["data", "model"])["AUC gain"].mean()
print(f"mean gains run from {gains.min():+.3f} to {gains.max():+.3f}")
show(
    axes,
    alt="The gain in ROC AUC over the plain model, one dot for each run. The dots gather around "
    "zero for every remedy and data set. Undersampling scatters most, and mostly below zero.",
)

# %% [markdown]
# **The second claim holds.** The best mean gain is 0.002. Some single runs do gain more, so one
# lucky split could convince you that a remedy works. Last, the decisions.

# %%
means = remedies.groupby(["data", "model"], sort=False)[measures].mean()
table({f"{source}, {name}": row for (source, name), row in means.iterrows()}, digits=2)

# %% [markdown]
# **The third claim holds too.** Read the columns in pairs: the plain model with a moved threshold
# matches each remedy in recall and precision, or comes very close.
#
# The splits of one real data set share their patients, so they are not 20 independent studies. But
# four different sources tell the same story.
#
# ## See the damage, and undo it
#
# Real patients do not come with a true risk. So we do what we did with the doctors: sort the rows
# by their probability into bins, and compare each bin's mean probability with its share of
# positives. The picture is a **reliability diagram**. Calibrated probabilities lie on its diagonal.
#
# The repair is short. A balanced model believes that half of all patients are ill. Write its answer
# as *odds*, $p / (1 - p)$, and multiply by the real odds of the disease over the odds that it
# trained at. This is the **prior correction**.

# %%
from course_lib import correct_prior


def odds(p):
    return p / (1 - p)


real_odds = odds(0.8) * odds(0.05) / odds(0.5)
print(f"by hand:    0.8 becomes {real_odds / (1 + real_odds):.3f}")
print(f"course_lib: 0.8 becomes {correct_prior([0.8], trained_at=0.5, used_at=0.05)[0]:.3f}")

# %%
X, y, X_test, y_test = patients("heart_attack")
heart = {name: model.predict_proba(X_test)[:, 1] for name, model in five_models(X, y).items()}
corrected = correct_prior(heart["SMOTE"], trained_at=0.5, used_at=y.mean())
shown = {"plain": heart["plain"], "SMOTE": heart["SMOTE"], "SMOTE, corrected": corrected}
for name, risk in {**shown, "baseline": np.full(len(y_test), y.mean())}.items():
    print(f"{name:<17} mean risk {risk.mean():.3f}   Brier {brier_score(y_test, risk):.3f}")

# %%
bins = {name: reliability(y_test, risk, bins=6) for name, risk in shown.items()}
axes = new_plots(3, height=3)
for ax, name, top in zip(axes, bins, [0.25, 1, 0.25], strict=True):
    ax.plot([0, 1], [0, 1], color=BASELINE, linestyle=":", linewidth=1)
    plot_reliability(ax, bins[name])
    ax.set(title=name, xlim=(0, top), ylim=(-0.02 * top, top))
print("ill patients in the left panel's bins:", *bins["plain"].positives)
show(
    axes,
    alt="Three reliability diagrams for heart attacks. The plain model is near the diagonal. The "
    "SMOTE model lies far below it. After the prior correction it is near the diagonal again.",
)

# %% [markdown]
# Note the wider scale of the middle panel. A line *below* the diagonal means that fewer are ill
# than the model claims. The correction undoes most of the damage, and keeps the patients in the
# same order. Its Brier score of 0.046 is still no better than the plain model's 0.044. After two
# steps, we have at best the model that we would have had with none.
#
# Do not read much into small bends. The lowest bins hold only a few ill patients each, so one
# patient more or less moves a dot.
#
# <!-- generated: library calibration.reliability calibration.correct_prior -->
#
# <details><summary>The library's own lines</summary>
#
# `reliability`, in `course_lib/calibration.py`:
#
# ```python
# truth, p = truth_and_probabilities(y_true, probabilities, positive)
# edges = np.quantile(p, np.linspace(0, 1, whole_number(bins, "bins") + 1)[1:-1])
# _, bin_of_row = np.unique(np.searchsorted(edges, p), return_inverse=True)
# rows = np.bincount(bin_of_row)
# positives = np.bincount(bin_of_row[truth], minlength=len(rows))
# predicted = np.bincount(bin_of_row, weights=p) / rows
# observed = positives / rows
# read_only(predicted, observed, rows, positives)
# return Reliability(predicted=predicted, observed=observed, rows=rows, positives=positives)
# ```
#
# `correct_prior`, in `course_lib/calibration.py`:
#
# ```python
# p = probability_column(probabilities, "probabilities")
# old = in_range(trained_at, "trained_at", 0, 1, ends=False)
# new = in_range(used_at, "used_at", 0, 1, ends=False)
# for_positive = p * new / old
# for_negative = (1 - p) * (1 - new) / (1 - old)
# return for_positive / (for_positive + for_negative)
# ```
#
# </details>
#
# <!-- end -->
#
# ## A clinic with another prevalence
#
# A calibrated model is calibrated *for one population*. Our plain simulated model learned at a
# prevalence of 0.05. We now send it to other clinics, where the ill and the healthy look just as
# before, and only their shares differ.
#
# **Predict.** In a screening clinic with a tenth of the prevalence, which will change: recall,
# specificity or precision?

# %%
from course_lib.display import plot_confusion, scorecard


def clinic(prevalence):
    data = simulate_patients(40_000, prevalence=prevalence, separation=1.5, features=4, seed=2)
    return data.y, models["plain"].predict_proba(data.X)[:, 1]


clinics = {prevalence: clinic(prevalence) for prevalence in [0.005, 0.02, 0.05, 0.15, 0.3]}
counts = {f"prevalence {p}": confusion(ill, risk >= 0.1) for p, (ill, risk) in clinics.items()}
scorecard(counts, "recall", "specificity", "precision", digits=2)

# %% [markdown]
# Recall looks only at the ill, and specificity only at the healthy, so both stay where they were.
# Precision mixes the two groups. It falls from 0.23 at home to 0.03 in the screening clinic, where
# nearly every alarm is false.
#
# The threshold of 0.1 suits a miss that costs as much as 9 false alarms, *if the probabilities are
# true*. Move the prevalence to each end, and watch the line leave the diagonal. Then switch the
# correction on, and compare the cost.


# %%
def move_clinic(axes, prevalence, correction):
    ill, risk = clinics[prevalence]
    if correction == "on":
        risk = correct_prior(risk, trained_at=0.05, used_at=prevalence)
    plot_reliability(axes[0], reliability(ill, risk, bins=12))
    counts = confusion(ill, risk >= 0.1)
    plot_confusion(axes[1], counts)
    return (
        f"ill patients: the model expects {risk.sum():,.0f}, and there are {ill.sum():,}\n"
        f"cost: 9 x {counts.fn:,} misses + {counts.fp:,} false alarms"
        f" = {counts.cost(miss=9, false_alarm=1):,.0f}"
    )


# %%
from course_lib.display import explore, slider

axes = new_plots(2)
axes[0].plot([0, 1], [0, 1], color=BASELINE, linestyle=":", linewidth=1)
axes[0].set(xlim=(-0.02, 1), ylim=(-0.02, 1))
explore(
    axes,
    move_clinic,
    alt="A reliability diagram and a confusion matrix for one clinic. Where the disease is more "
    "common than in training, the uncorrected line lies above the diagonal.",
    prevalence=slider(clinics, start=0.3),
    correction=slider(["off", "on"]),
)

# %% [markdown]
# With the correction, the model expects about the right number of ill patients in every clinic, and
# the cost falls at both ends. It needed no new training, only the clinic's prevalence.
#
# ## A trap: correcting twice
#
# Heart attacks are more common among older people. A clinic for them has a higher prevalence, so it
# seems to need the correction. Let us try it on the older half of our real test patients.

# %%
older = X_test[:, 0] > np.median(X_test[:, 0])  # The first feature is age.
as_it_is = heart["plain"][older]
moved = correct_prior(as_it_is, trained_at=y.mean(), used_at=y_test[older].mean())
print(f"ill patients:         {y_test[older].sum()}")
print(f"expected, as it is:   {as_it_is.sum():.0f}")
print(f"expected, corrected:  {moved.sum():.0f}")

# %% [markdown]
# The model was about right, and the correction spoiled it. Age is a feature, so the model had
# already raised these patients' risks. The prior correction is for a change in the classes' shares
# *alone*. When the patients themselves differ, draw a reliability diagram with local data first.
#
# ## When the remedies are still right
#
# Our study used one kind of model on data of a modest size. Here is a case outside it. A disease
# has two forms: one shows loudly in the first feature, and the other faintly in the second. No
# straight boundary suits both. We also have many more negatives than we need.

# %%
rng = np.random.default_rng(0)
ill, loud = (rng.random(100_000) < 0.02).astype(int), rng.random(100_000) < 0.3
signs = rng.normal(size=(100_000, 2)) + np.column_stack([8 * ill * loud, ill * ~loud])
parts = split(ill, test=0.5, validation=0)
everything = signs[parts.train], ill[parts.train]
rows = {}
for name, (X, y) in {"plain": everything, "undersample": undersample(*everything)}.items():
    risk = LogisticClassifier().fit(X, y).predict_proba(signs[parts.test])[:, 1]
    rows[name] = {"training rows": len(y), "ROC AUC": roc_auc(ill[parts.test], risk)}
table(rows, digits=2)

# %% [markdown]
# Here undersampling *does* raise ROC AUC, from 0.79 to 0.82, with a small part of the rows. The
# plain model spends its one boundary on the loud form. After balancing, each faint patient that it
# overlooks costs much more, so the boundary turns towards them. A more flexible model would be the
# other cure.
#
# So there are three good reasons to weight or resample:
#
# - **The data is too large.** Undersample the negatives, then apply the prior correction.
# - **The model is too simple to be right everywhere.** Weights choose where it tries hardest. Let
#   the validation set judge, against a plain model with a moved threshold.
# - **You cannot move the threshold,** because the software gives only yes or no.
#
# "The classes are imbalanced" is not on the list.
#
# ## Takeaways
#
# - ROC AUC judges the order. To judge the numbers, draw a reliability diagram, and put the Brier
#   score beside its baseline.
# - For logistic regression on our data, the four remedies inflated the risks and gained next to
#   nothing over a moved threshold.
# - The prior correction moves probabilities between prevalences, if the classes look as before.
# - Precision belongs to a model *and* a population. Never quote it without the prevalence.
#
# ## Test yourself

# %% [markdown] given=["1%", "0.012", "0.01", "0.99", "0.0099", "0.9", "9", "99", "8%"]
# **1.** At a prevalence of 1%, a model has a Brier score of 0.012. Is that good?
#
# <details><summary>Answer</summary>
#
# No. Telling everyone 0.01 scores 0.01 × 0.99 = 0.0099. The model is worse than the baseline.
#
# </details>
#
# **2.** A model was trained on balanced rows, and gives a patient 0.9. The real prevalence is 1%.
# What is the patient's risk?
#
# <details><summary>Answer</summary>
#
# The model's odds are 9, and the real odds of the disease are 1/99. Their product is 9/99, which
# means 9 ill for every 99 healthy: about 8%.
#
# </details>
#
# **3.** A colleague applies the prior correction, and reports that average precision has improved.
# What do you say?
#
# <details><summary>Answer</summary>
#
# Something else must have changed. The correction keeps the order of the rows, so on the same rows
# average precision and ROC AUC stay as they were.
#
# </details>
#
# Practise in [exercise set 09](../exercises/09_calibration.ipynb). We have often said "about the
# same" in this lesson. [Lesson 10](10_confidence_intervals.ipynb) measures how far a result can
# move by chance.
