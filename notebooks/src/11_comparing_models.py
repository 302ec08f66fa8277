# %% [markdown] given=["99.5%", "99.2%", "40"]
# # 11 · Comparing models
#
# **The old model scores 99.2%, and the new one 99.5%. Is the new one really better?**
#
# These figures come from the lecture "Error metrics for skewed classes", in Stanford's public
# Machine Learning course. [Lesson 01](01_accuracy_trap.ipynb) showed that such a rise may not be
# *useful*. Now we ask whether it is even *real*, or only the luck of one test set. You will learn
# to
#
# - judge a difference from the rows on which two models disagree;
# - see why two overlapping intervals settle nothing;
# - measure how much the best of many models is flattered.
#
# The lesson takes about 40 minutes.

# %%
from itertools import product

import numpy as np
import pandas as pd

from course_lib import LogisticClassifier, average_precision, compare, interval, split
from course_lib.datasets import load
from course_lib.display import BASELINE, POSITIVE, explore, new_plot, new_plots, show, slider, table

# %% [markdown] given=["8"]
# ## Count the disagreements
#
# We make up a test set that gives the lecture's figures. In every 1,000 patients, the old model is
# wrong about 8 and the new one about 5. Hard patients are often hard for both models, so some of
# the mistakes are shared.


# %%
def two_models(patients, shared):
    place = np.arange(patients) % 1000
    y = place < 15
    new_is_wrong = place < 5
    old_is_wrong = (place >= 5 - shared) & (place < 13 - shared)
    return y, y != new_is_wrong, y != old_is_wrong  # Where a model is wrong, the label is flipped.


y, new, old = two_models(1000, shared=4)
print(f"accuracy: new {np.mean(new == y):.1%}, old {np.mean(old == y):.1%}")

# %% [markdown]
# Both models saw the same patients. So we can sort the patients into four kinds.

# %%
outcomes = {"right": True, "wrong": False}
table(
    {
        f"new is {a}": {
            f"old is {b}": np.sum(((new == y) == outcomes[a]) & ((old == y) == outcomes[b]))
            for b in outcomes
        }
        for a in outcomes
    }
)

# %% [markdown]
# Both are right about 991 patients, and both are wrong about 4. Those rows cannot tell us which
# model is better. All the evidence is in the five disagreements, and the new model wins them by 4
# to 1.
#
# **Predict.** If the models were equally good, each disagreement would be the toss of a coin. How
# often do five tosses end 4 to 1 or 5 to 0, for either side?

# %%
games = list(product(["new", "old"], repeat=5))
lopsided = [game for game in games if max(game.count("new"), game.count("old")) >= 4]
print(f"{len(lopsided)} of {len(games)} possible games: {len(lopsided) / len(games):.1%}")

# %% [markdown]
# Between equal models, 37.5% of such games look at least this one-sided. So 4 to 1 is hardly any
# evidence. This way of counting is known as McNemar's test.
#
# It is a **paired comparison**: it judges the difference between two models on the same rows.
# `compare` does that for any metric, and answers with an interval for *first minus second*. We
# print it in percentage points: from 99.2% to 99.5% is a rise of 0.30 points.


# %%
def in_points(one):
    return f"{100 * one.estimate:+.2f} points, from {100 * one.low:+.2f} to {100 * one.high:+.2f}"


for patients in [1000, 10_000]:
    y, new, old = two_models(patients, shared=4)
    print(f"{patients:>6,} patients: {in_points(compare(y, new, old, 'accuracy'))}")

# %% [markdown] given=["40", "10"]
# With 1,000 patients, the interval holds 0. The new model may be better, equal, or a little worse.
# With 10,000 patients the game ends 40 to 10, and the whole interval lies above 0. **The same two
# percentages can be luck or strong evidence.** You need the counts behind them.
#
# ## Two intervals are not a comparison
#
# Many reports give each model its own interval, and then look at whether the two overlap. Let us
# try that on the 10,000 patients, where we have just found a clear winner.

# %%
for name, flags in [("new", new), ("old", old)]:
    one = interval(y, flags, "accuracy")
    print(f"{name}: {one.low:.2%} to {one.high:.2%}")

# %% [markdown]
# They overlap. Each interval includes the luck of which patients came to the test. But the models
# *share* that luck: a few more hard patients would pull both down together, and leave the gap as it
# was. Separate intervals cannot know this.
#
# Set the patients to 3,000, and move the shared mistakes from 0 to 5. Which panel changes? Then
# find the smallest test set that shows a winner, with all mistakes shared and with none.


# %%
def draw_interval(ax, one, row, color, scale=1):
    ax.plot([scale * one.low, scale * one.high], [row, row], "|-", color=color, markersize=12)
    ax.plot(scale * one.estimate, row, "o", color=color)


def move_pairing(axes, patients, shared_per_1000):
    y, new, old = two_models(patients, shared_per_1000)
    first, second = interval(y, new, "accuracy"), interval(y, old, "accuracy")
    gap = compare(y, new, old, "accuracy")
    for ax, one, row in [(axes[0], first, 1), (axes[0], second, 0), (axes[1], gap, 0.5)]:
        draw_interval(ax, one, row, POSITIVE if one is gap else "C0", scale=100)
    game = f"{np.sum((new == y) & (old != y))} to {np.sum((new != y) & (old == y))}"
    overlap = "overlap" if first.low <= second.high else "do not overlap"
    return f"disagreements: {game}\nseparate intervals: {overlap}\npaired: {in_points(gap)}"


# %%
left, right = new_plots(2, height=2.4)
left.set(title="Separate", xlabel="accuracy (%)", ylabel="model", xlim=(98.3, 100), ylim=(-1, 2))
left.set_yticks([0, 1], ["old", "new"])
right.set(title="Paired", xlabel="gap in accuracy (points)", xlim=(-0.6, 1.2), ylim=(-1, 2))
right.set(ylabel="new minus old", yticks=[])
right.axvline(0, color=BASELINE, linestyle="--")
explore(
    [left, right],
    move_pairing,
    alt="On the left, the two models' own intervals overlap. On the right, the interval for their "
    "difference lies wholly above zero.",
    patients=slider([1000, 2000, 3000, 5000, 10_000, 20_000], start=5000),
    shared_per_1000=slider(range(6), start=4),
)

# %% [markdown]
# The left panel never notices the shared mistakes, but the paired interval shrinks as they grow.
# The more alike two models are, the more a paired comparison gains. A new version of a model is
# usually very like the old one.
#
# <!-- generated: library intervals.compare -->
#
# <details><summary>The library's own lines</summary>
#
# `compare`, in `course_lib/intervals.py`:
#
# ```python
# question = _question(metric, miss, false_alarm, level, resamples, seed)
# truth, a, b = question.columns(y_true, positive, a=a, b=b)
# group = group_numbers(truth, groups)
# name = "paired-jackknife" if metric in (*RANKING, "brier") else "paired-dirichlet"
# name = name if group is None else f"grouped-{name}"
#
# gap = question.measured(truth, a) - question.measured(truth, b)
# if math.isnan(gap):
#     return Interval(math.nan, math.nan, math.nan, name)
# low, high = question.limits
# return _around(
#     gap, question.gap_bounds(truth, a, b, gap, group), (low - high, high - low), name
# )
# ```
#
# </details>
#
# <!-- end -->
#
# ## Three judges
#
# We now have three ways to name a winner: its number is higher; its interval does not overlap the
# other's; or the paired interval leaves out 0. A good judge should stay silent when two models are
# equal, and speak when one is better. Let us test that with average precision, which suits a rare
# class.


# %%
def judges(y, a, b):
    first, second = interval(y, a, "average_precision"), interval(y, b, "average_precision")
    gap = compare(y, a, b, "average_precision")
    return {
        "higher number": first.estimate != second.estimate,
        "no overlap": first.low > second.high or second.low > first.high,
        "paired interval": gap.low > 0 or gap.high < 0,
    }


# %% [markdown]
# In this simulation, a score has three parts: a push upwards for the ill, which is the model's
# *skill*; the patient's own oddness, which all models share; and each model's private noise.


# %%
def simulate_scores(positives, skills, rng):
    y = np.arange(20 * positives) < positives
    oddness = rng.normal(0, 0.9, len(y))
    return y, [skill * y + oddness + rng.normal(0, 0.4, len(y)) for skill in skills]


# %% [markdown]
# **Predict.** Between two equally good models, how often does each judge name a winner?

# %%
rng = np.random.default_rng(0)
named = {}
for truth, skills in [("equal", [1.8, 1.8]), ("one is better", [2.1, 1.8])]:
    for positives in [12, 100]:
        studies = (simulate_scores(positives, skills, rng) for _ in range(200))
        verdicts = pd.DataFrame([judges(y, a, b) for y, (a, b) in studies])
        named[f"{truth}, {positives} positives"] = verdicts.mean().map("{:.0%}".format)
table(named)

# %% [markdown] given=["0.95"]
# Each number is the share of test sets in which that judge named a winner.
#
# - **The higher number** always wins, even when there is nothing to win.
# - **The overlap rule** is almost always silent, even when one model is truly better.
# - **The paired interval** seldom names a winner between equals: the level of 0.95 allows about one
#   time in twenty. With 100 positives, it sees the real gap far more often than the overlap rule.
#
# Look also at the better model with 12 positives. Even the paired interval usually says nothing. So
# "no winner" does not mean "equally good". It means that this test set cannot tell.
#
# ## Real patients: is the examination worth it?
#
# Who has had a heart attack? Our full model has seven features, and four of them need a nurse or a
# laboratory. We compare it with two cheap rivals, both named before we look at the test set.

# %%
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

data = load("heart_attack")
parts = split(data.y, test=0.5, validation=0)
features = {"full": list(data.X), "three questions": ["age", "male", "ever_smoked"], "age": ["age"]}
y_test, risks = data.y[parts.test], {}
for name, columns in features.items():
    model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), LogisticClassifier())
    model.fit(data.X[columns].iloc[parts.train], data.y[parts.train])
    risks[name] = model.predict_proba(data.X[columns].iloc[parts.test])[:, 1]
print(f"{len(y_test):,} test patients, {y_test.sum()} positive")

# %%
found = {name: interval(y_test, risks[name], "average_precision") for name in risks}
for rival in ["age", "three questions"]:
    found[f"full minus {rival}"] = compare(y_test, risks["full"], risks[rival], "average_precision")
table({name: {"estimate": r.estimate, "low": r.low, "high": r.high} for name, r in found.items()})

# %%
ax = new_plot("average precision", "model, or difference", height=3, ylim=(4.6, -0.6))
for row, (name, one) in enumerate(found.items()):
    draw_interval(ax, one, row, POSITIVE if "minus" in name else "C0")
ax.set_yticks(range(len(found)), list(found))
ax.axvline(0, color=BASELINE, linestyle="--")
show(
    ax,
    alt="The three models' own intervals all overlap. The interval for full minus age lies above "
    "zero, and the one for full minus three questions crosses zero.",
)

# %% [markdown]
# All three separate intervals overlap, yet the full model beats age alone. Against the three
# questions there is no winner. The interval says more than that, though: its upper end is the most
# that the examination is likely to add. The clinic can ask whether even that would be worth a blood
# test.
#
# These intervals are about these *fitted* models. Both paired intervals end near 0, so another
# split can change a verdict. Add `seed=1` to `split`, and watch them move. A claim about two
# *methods* needs many splits, as in [lesson 09](09_calibration.ipynb).
#
# ## A trap: the best of twenty
#
# You try twenty settings, score each on the test set, and report the best. Here all twenty have
# exactly the same skill.
#
# **Predict.** What will the winner score on fresh patients?

# %%
rng = np.random.default_rng(0)
scored = {}
for name, positives in [("the test set", 30), ("fresh patients", 3000)]:
    y, twenty = simulate_scores(positives, [1.8] * 20, rng)
    scored[name] = np.array([average_precision(y, scores) for scores in twenty])
winner = scored["the test set"].argmax()
for name, values in scored.items():
    print(f"{name:<14}  the winner {values[winner]:.2f}, all twenty {values.mean():.2f}")

# %%
ax = new_plot("scored on", "average precision", xlim=(-0.3, 1.3))
pairs = np.array(list(scored.values()))
ax.plot(pairs, ".-", color=BASELINE, alpha=0.4, linewidth=1)
ax.plot(pairs[:, winner], "o-", color=POSITIVE, linewidth=3, label="the winner")
ax.set_xticks([0, 1], ["the test set (30 positives)", "fresh patients (3,000 positives)"])
ax.legend()
show(
    ax,
    alt="Twenty models spread widely on the small test set. On many fresh patients they all score "
    "about the same, and the winner is one of the crowd.",
)

# %% [markdown]
# On fresh patients the winner is one of the crowd. We chose it for its luck, and luck does not come
# again. One test set can also be kind or harsh to all twenty at once, so we repeat the whole study.
# Each time, we also ask `compare` whether the winner beats an old model of the same skill. The
# table shows the winner's mean score on two sets, and the share of studies in which `compare` says
# yes.


# %%
def study(tries, rng):
    y, (old, *rivals) = simulate_scores(30, [1.8] * (tries + 1), rng)
    y_new, (_, *again) = simulate_scores(30, [1.8] * (tries + 1), rng)
    best = np.argmax([average_precision(y, scores) for scores in rivals])
    return {
        "where chosen": average_precision(y, rivals[best]),
        "on a second set": average_precision(y_new, again[best]),
        "beats the old model": compare(y, rivals[best], old, "average_precision").low > 0,
    }


# %%
studies = {tries: pd.DataFrame([study(tries, rng) for _ in range(400)]) for tries in [1, 5, 20]}
table({f"best of {tries}": runs.mean() for tries, runs in studies.items()}, digits=2)

# %% [markdown]
# The more you try, the higher the reported score, while the score on a second set stays where it
# was. Every yes in the last column is false, so even `compare` is fooled more often: its promise is
# for *one* comparison that you planned in advance.
#
# The middle column shows the remedy. The set on which you choose is a validation set, whatever you
# call it. Choose there, then take one winner to a test set that played no part in the choice.
#
# ## Takeaways
#
# - Only the rows on which two models differ tell you which is better.
# - Overlapping intervals are no test. Ask `compare` for an interval of the difference.
# - If that interval holds 0, the models are not shown to be equal. Read both of its ends.
# - The best of many is flattered by the rows that chose it. Report its score on other rows.
#
# ## Test yourself

# %% [markdown] given=["60", "48", "45", "0.04", "0.20", "3", "15", "12"]
# **1.** Of 60 positives, one model finds 48 and another finds 45. What else must you know, to
# compare their recall?
#
# <details><summary>Answer</summary>
#
# Which positives each one found. The game could be anything from 3 to 0 up to 15 to 12. Then
# look at the false alarms too, because a lower threshold alone raises recall.
#
# </details>
#
# **2.** The gap in F1, new minus old, has the interval −0.04 to 0.20. A colleague writes "the new
# model is no better". Do you agree?
#
# <details><summary>Answer</summary>
#
# No. It may be slightly worse, or much better. Write "this test set cannot tell", give the
# interval, and collect more positives.
#
# </details>
#
# **3.** A team never trains on its test set. But for a year it has kept each change that raised the
# test score. Can you trust that score?
#
# <details><summary>Answer</summary>
#
# No. The model is the best of many tries on those rows, so the score is flattered. The team needs a
# new test set.
#
# </details>
#
# Practise in [exercise set 11](../exercises/11_comparing_models.ipynb). Then go on to
# [lesson 12](12_many_classes.ipynb), where there are more than two classes.
