# %% [markdown] given=["45", "10"]
# # 10 · Confidence intervals
#
# **A model finds all 10 of the ill patients in a test set. Does it never miss?**
#
# A test set is a sample. Other patients would have given another result, and with a rare class it
# could be a very different one. You will learn to
#
# - put lower and upper bounds on a metric, from one test set;
# - test whether a method for making bounds keeps its promise;
# - see why the most popular method fails when positives are few, and what to use instead.
#
# The lesson takes about 45 minutes. It starts from the last advice in the article
# [Building and Evaluating Classification ML Models](https://towardsdatascience.com/building-and-evaluating-classification-ml-models-9c3f45038ef4):
# report a metric with bounds, found from repeated samples.

# %%
from functools import cache

import numpy as np

from course_lib import LogisticClassifier, confusion, interval, split
from course_lib.datasets import load, simulate_patients
from course_lib.display import BASELINE, NEGATIVE, POSITIVE, explore, new_plot, show, slider, table

# %% [markdown]
# ## One model, many test sets
#
# We take one finished model, and never change it. It knows each simulated patient's true risk, and
# flags those at 0.02 or more. A million patients show us what it can really do.


# %%
def new_test_set(rows, seed):
    patients = simulate_patients(rows, prevalence=0.02, seed=seed)
    return patients.y, patients.probabilities


y_all, scores_all = new_test_set(1_000_000, seed=0)
true_recall = confusion(y_all, scores_all >= 0.02).recall
print(f"the true recall: {true_recall:.2f}")

# %% [markdown] given=["500"]
# **Predict.** Many hospitals each test this model on 500 patients. How far apart will their recalls
# be: a few hundredths, or a few tenths?

# %%
rng = np.random.default_rng(0)
recalls = {}
for rows in [500, 5000]:
    hospitals = (new_test_set(rows, rng) for _ in range(1000))
    recalls[rows] = [confusion(y, scores >= 0.02).recall for y, scores in hospitals]
    low, high = np.percentile(recalls[rows], [2.5, 97.5])
    print(f"{rows:>4} patients, {rows // 50:>3} ill: the middle 95% is {low:.2f} to {high:.2f}")

# %%
ax = new_plot("the recall that a hospital measures", "hospitals", xlim=(0.35, 1.03))
bins = np.arange(0.005, 1.01, 0.01)
ax.hist(recalls[500], bins, color=POSITIVE, label="10 positives (lone bars)")
ax.hist(recalls[5000], bins, histtype="step", linewidth=2, label="100 positives (outline)")
ax.axvline(true_recall, color="black", linestyle="--", label="the true recall")
ax.legend(loc="upper left")
show(
    ax,
    alt="Measured recalls of one model. With 100 positives they gather near the true recall. With "
    "10 positives they spread over the upper half of the scale.",
)

# %% [markdown]
# With 10 positives, one hospital reports 0.60 and another 1.00, for the same model. Nobody made a
# mistake. Ten times as many positives make the range about three times narrower.
#
# These are the article's bounds from repeated samples. But they took 1,000 test sets, and you have
# only one.
#
# ## Repeated samples from one test set
#
# The **bootstrap** lets your test set stand in for the whole population. It draws rows from it
# *with replacement*, until the new set has the old size. Some rows come twice, and some not at all.
# Here it is on five ill patients, of whom the model found four.

# %%
rng = np.random.default_rng(0)
names = np.array(["Ana", "Ben", "Chi", "Dev", "Eva"])
was_found = np.array([1, 1, 1, 1, 0])  # The model missed Eva.
for _ in range(4):
    drawn = np.sort(rng.integers(5, size=5))
    print(*names[drawn], f"  recall {was_found[drawn].mean():.1f}")

# %% [markdown] given=["95%"]
# The recall depends on how often Eva is drawn. Do this many times on a full test set, and keep the
# middle 95% of the results. That recipe is called the *percentile* bootstrap.

# %%
y, scores = new_test_set(5000, rng)
flags = scores >= 0.02
draws = (rng.integers(len(y), size=len(y)) for _ in range(2000))
redrawn = [confusion(y[drawn], flags[drawn]).recall for drawn in draws]
low, high = np.percentile(redrawn, [2.5, 97.5])
print(f"by hand: {confusion(y, flags).recall:.3f}, from {low:.3f} to {high:.3f}")
interval(y, flags, "recall", method="bootstrap")

# %% [markdown]
# The two agree, apart from the luck of the draws. And this range, from one test set, is about as
# wide as the one from all those hospitals.
#
# Such a range is a **confidence interval**. It comes with a promise: *of all the intervals made in
# this way, 95% hold the true value*. That share is the interval's **level**. The promise is about
# the method. You never learn whether your own interval is one of the good ones.
#
# <!-- generated: library _engine.bootstrap.middle -->
#
# <details><summary>The library's own lines</summary>
#
# `middle`, in `course_lib/_engine/bootstrap.py`:
#
# ```python
# defined = values[~np.isnan(values)]
# if len(defined) == 0:
#     return -np.inf, np.inf
# low, high = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2])
# return float(low), float(high)
# ```
#
# </details>
#
# <!-- end -->
#
# ## Is the promise kept?
#
# In a simulation we know the truth, so we can count. The share of intervals that really hold the
# true value is the method's **coverage**.
#
# Recall looks only at the positives, so we simulate only them. Each is found with a chance equal to
# the true recall. `@cache` remembers results, so that each interval is computed once.


# %%
@cache
def bounds(found, positives, method):
    result = interval(np.ones(positives), np.arange(positives) < found, "recall", method=method)
    return result.low, result.high


def many_intervals(truth, positives, method):
    found = np.sum(np.random.default_rng(0).random((2000, positives)) < truth, axis=1)
    low, high = np.transpose([bounds(count, positives, method) for count in found.tolist()])
    return found, low, high, (low <= truth) & (truth <= high)


# %% [markdown] given=["0.9"]
# Each line below is the bootstrap interval from one test set. **Try to break the promise.** Lower
# the number of positives to 10. Then make the model better, with a true recall of 0.9 or more. What
# do the failed intervals have in common?


# %%
def move_test_sets(ax, positives, true_recall):
    found, low, high, holds = many_intervals(true_recall, positives, "bootstrap")
    good, bad = np.flatnonzero(holds[:50]), np.flatnonzero(~holds[:50])
    ax.axhline(true_recall, color="black", linestyle="--", linewidth=1)
    ax.vlines(range(50), low[:50], high[:50], np.where(holds[:50], NEGATIVE, POSITIVE), lw=1.2)
    ax.plot(good, found[good] / positives, ".", color=NEGATIVE)
    ax.plot(bad, found[bad] / positives, "X", color=POSITIVE, markersize=8)
    return (
        f"{holds.sum():,} of {len(holds):,} intervals hold the truth: coverage {holds.mean():.0%}\n"
        f"test sets in which all {positives} positives were found: {np.sum(found == positives):,}"
    )


# %%
ax = new_plot("the first 50 test sets", "recall, with its interval", ylim=(-0.03, 1.05))
ax.plot([], ".-", color=NEGATIVE, label="holds the truth")
ax.plot([], "X", color=POSITIVE, label="does not")
ax.plot([], "--", color="black", linewidth=1, label="the true recall")
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
explore(
    ax,
    move_test_sets,
    alt="Bootstrap intervals from many test sets, beside the true recall. With many positives, "
    "nearly all of them cross it.",
    positives=slider([5, 10, 20, 50, 100], start=100),
    true_recall=slider([0.5, 0.6, 0.7, 0.8, 0.9, 0.95], start=0.7),
)

# %% [markdown]
# With few positives and a good model, crosses appear along the top, with no line at all. Their
# intervals are single points. Here is that case.

# %%
*_, holds = many_intervals(0.9, 10, "bootstrap")
print(f"coverage with 10 positives and a true recall of 0.9: {holds.mean():.0%}")
print(f"chance that this model finds all 10: {0.9**10:.0%}")
print("the bootstrap interval for 10 of 10:", bounds(10, 10, "bootstrap"))

# %% [markdown] given=["1927"]
# The promise was 95%, and the coverage is about two thirds. A model that misses one patient in ten
# still finds all 10 in 35% of test sets. Such a test set has no Eva. Every redrawn set is perfect
# too, so the bootstrap claims to be certain. **It cannot draw a mistake that it has not seen.**
#
# ## Turn the question round
#
# In 1927, Edwin Wilson asked a different question: *which true values could have given my result?*
#
# Suppose that the true recall is $p$, and that there are $n$ positives. The measured recall then
# differs from $p$ by about $\sqrt{p(1-p)/n}$, its *standard error*. In about 95% of test sets it
# stays within 1.96 standard errors. Call that distance its *reach*. We try each $p$, and keep it if
# our result is within its reach. Our result is 10 of 10, a recall of 1.

# %%
for p in [0.6, 0.7, 0.8, 0.9]:
    reach = 1.96 * np.sqrt(p * (1 - p) / 10)
    verdict = "possible" if p + reach >= 1 else "ruled out"
    print(f"true recall {p}: reaches {p} + {reach:.2f} = {p + reach:.2f}, so it is {verdict}")

# %% [markdown]
# After 10 of 10, a true recall of 0.7 is ruled out, but 0.8 is not. With finer steps, the values
# that we keep are **Wilson's interval**. It is what `interval` gives for recall when you name no
# method.


# %%
def wilson(hits, n):
    p = np.linspace(0, 1, 100_001)
    kept = p[np.abs(hits / n - p) <= 1.96 * np.sqrt(p * (1 - p) / n)]
    return kept.min(), kept.max()


for hits, n in [(10, 10), (8, 11), (80, 110)]:
    by_hand, library = np.round(wilson(hits, n), 3), np.round(bounds(hits, n, "auto"), 3)
    print(f"{hits:>2} of {n:<3}   by hand {by_hand}   course_lib {library}")

# %% [markdown]
# That answers our opening question. A model that finds 10 of 10 may have a recall as low as 0.722,
# and so miss more than a quarter of the ill.
#
# (With one, two or three hits or misses, `interval` may move one bound further out than ours. The
# rule of 1.96 is too rough for such small counts.)
#
# Do not take the new method on trust either. Give it the same test.

# %%
truths = np.arange(50, 100) / 100
ax = new_plot("the true recall", "coverage with 10 positives", ylim=(0, 1.03))
for method, name, style in [("auto", "Wilson", "-"), ("bootstrap", "bootstrap", "--")]:
    coverage = [many_intervals(truth, 10, method)[3].mean() for truth in truths]
    ax.plot(truths, coverage, style, label=name)
    print(f"{name:<9}  mean coverage {np.mean(coverage):.0%}, lowest {min(coverage):.0%}")
ax.axhline(0.95, color=BASELINE, linestyle=":", label="the promise")
ax.legend(loc="lower left")
show(
    ax,
    alt="Coverage against the true recall. Wilson's stays near the promise. The bootstrap's falls "
    "further and further as the true recall comes close to 1.",
)

# %% [markdown]
# Both lines zigzag, because 10 positives allow only a few different results. Wilson's dips a little
# below the promise in places, but always stays near it. The bootstrap is worst for the best models,
# which are the ones that people report.
#
# <!-- generated: library _engine.wilson.wilson _engine.wilson._lowest_share -->
#
# <details><summary>The library's own lines</summary>
#
# `wilson`, in `course_lib/_engine/wilson.py`:
#
# ```python
# return _lowest_share(hits, n, level), 1 - _lowest_share(n - hits, n, level)
# ```
#
# `_lowest_share`, in `course_lib/_engine/wilson.py`:
#
# ```python
# if hits <= 0:
#     return 0.0
# z = z_score(level)
# low = (hits + z**2 / 2 - z * math.sqrt(hits * (1 - hits / n) + z**2 / 4)) / (n + z**2)
# if hits < (3 if n < 15 else 4):
#     # So few hits are far from a normal curve, and Wilson's coverage dips to 84%. Brown, Cai
#     # and DasGupta (2001) use a one-sided Poisson limit here; this is Byar's formula for it.
#     root = 1 - 1 / (9 * hits) - NormalDist().inv_cdf(level) / (3 * math.sqrt(hits))
#     low = min(low, hits * max(root, 0) ** 3 / n)
# return low
# ```
#
# </details>
#
# <!-- end -->
#
# ## The other metrics
#
# Precision, specificity and accuracy are shares too, so Wilson's interval serves them. Only $n$
# changes: for precision it is the number of *flagged* rows. For the other metrics, `interval` uses
# related methods that also leave room for mistakes not yet seen.
#
# We test two of them, again with 10 positives. An interval from 0 to 1 would always hold the truth
# and tell us nothing, so we look at the width too.

# %%
rng = np.random.default_rng(0)
small_sets = [new_test_set(500, rng) for _ in range(300)]
results = {}
for metric in ["roc_auc", "average_precision"]:
    truth = interval(y_all, scores_all, metric).estimate
    for method in ["bootstrap", "auto"]:
        made = [interval(*one, metric, method=method, resamples=500) for one in small_sets]
        results[f"{metric}, {method}"] = {
            "coverage": np.mean([one.low <= truth <= one.high for one in made]),
            "mean width": np.mean([one.high - one.low for one in made]),
        }
table(results, digits=2)

# %% [markdown]
# For ROC AUC, the bootstrap's intervals are much narrower. They look more exact, but they are wrong
# about three times as often as promised. For average precision it comes close to the promise, and
# 300 test sets are too few to judge so small a gap. The default method keeps the promise for both,
# with some to spare. Look also at its width: 10 positives say very little about average precision.
#
# ## Real patients
#
# This model looks for an underactive thyroid, from age and five blood tests.

# %%
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

data = load("thyroid")
parts = split(data.y, test=0.3, validation=0)
model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), LogisticClassifier())
model.fit(data.X.iloc[parts.train], data.y[parts.train])
y_test, risks = data.y[parts.test], model.predict_proba(data.X.iloc[parts.test])[:, 1]
print(f"{len(y_test)} test patients, {y_test.sum()} ill")

# %% [markdown]
# Raise the threshold as far as it goes. Which interval grows most, and which count explains that?
# Then raise the level, and see what more confidence costs. (We move the threshold here only to
# learn. In a study you choose it on validation data.)


# %%
def move_threshold(ax, threshold, level):
    flagged = risks >= threshold
    for row, metric in enumerate(["accuracy", "recall", "precision"]):
        one = interval(y_test, flagged, metric, level=level)
        ax.plot([one.low, one.high], [row, row], "|-", color=NEGATIVE, markersize=12)
        ax.plot(one.estimate, row, "o", color="black", markersize=5)
        ax.text(one.low - 0.015, row, f"{one.low:.2f} to {one.high:.2f}", ha="right", va="center")
    c = confusion(y_test, flagged)
    return (
        f"intervals at level {level:.0%}, from these counts\n"
        f"accuracy:  {c.tp + c.tn:>3} of {len(y_test)} patients\n"
        f"recall:    {c.tp:>3} of {c.tp + c.fn} positives\n"
        f"precision: {c.tp:>3} of {c.tp + c.fp} flagged"
    )


# %%
ax = new_plot("estimate and interval", "metric", xlim=(-0.2, 1.02), ylim=(2.5, -0.5), height=2.4)
ax.set_xticks(np.linspace(0, 1, 6))
ax.set_yticks([0, 1, 2], ["accuracy", "recall", "precision"])
explore(
    ax,
    move_threshold,
    alt="Three intervals from one test set. The interval for accuracy is very short. Those for "
    "recall and precision are many times longer.",
    threshold=slider([0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95], start=0.5),
    level=slider([0.5, 0.8, 0.9, 0.95, 0.99], start=0.95),
)

# %% [markdown]
# Accuracy rests on all 949 patients, so it looks exact. Recall rests on 45, and precision on those
# who are flagged. **The size that matters is the count that the metric divides by.**
#
# ## A trap: more rows, no more patients
#
# A colleague dislikes the wide interval for recall. The clinic has ten visits on record for each
# patient, all nearly alike, so the colleague makes each visit a row. Copies show what that does.

# %%
for visits in [1, 10]:
    one = interval(np.repeat(y_test, visits), np.repeat(risks >= 0.5, visits), "recall")
    print(f"{visits:>2} per patient: recall {one.estimate:.2f}, {one.low:.2f} to {one.high:.2f}")

# %% [markdown]
# The interval is three times narrower, and we have learned nothing new. What is left of the
# promise?

# %%
found, *_ = many_intervals(0.7, 45, "auto")
for visits in [1, 10]:
    low, high = np.transpose([bounds(count * visits, 45 * visits, "auto") for count in found])
    print(f"{visits:>2} per patient: coverage {np.mean((low <= 0.7) & (high >= 0.7)):.0%}")

# %% [markdown]
# About half of these intervals do not hold the truth. Every method in this lesson assumes that each
# row is a separate piece of evidence. Repeated visits break that, and so does an oversampled test
# set. Count each patient once, or let the bootstrap draw whole patients.
#
# An interval measures only the luck of the sample. It knows nothing about leakage, or about a
# clinic whose patients differ from yours.
#
# ## Takeaways
#
# - Report each metric with its interval, and with the count that it rests on.
# - The level is a promise about a method. A simulation shows whether the coverage matches it.
# - With about ten positives, the percentile bootstrap is far too sure. Wilson's interval is not.
# - Only new, independent positives make an honest interval for recall narrower.
#
# ## Test yourself

# %% [markdown] given=["100,000", "12", "0.70", "0.90", "25", "400"]
# **1.** A test set has 100,000 rows, and 12 are positive. Is it large?
#
# <details><summary>Answer</summary>
#
# For specificity, yes. For recall it is a test set of 12, and the interval will be wide.
#
# </details>
#
# **2.** A recall has the interval 0.70 to 0.90. Does the model find between 70% and 90% of the
# positives in 95% of new test sets?
#
# <details><summary>Answer</summary>
#
# No. The interval is about the *true* recall, which an endless test set would give. A new test set
# adds its own luck, and a small one will often land outside.
#
# </details>
#
# **3.** You have 25 positives, and want an interval one quarter as wide. About how many do you
# need?
#
# <details><summary>Answer</summary>
#
# About 400. The standard error shrinks with $\sqrt{n}$, so a quarter of the width takes
# sixteen times as many positives.
#
# </details>
#
# Practise in [exercise set 10](../exercises/10_confidence_intervals.ipynb). Then go on to
# [lesson 11](11_comparing_models.ipynb), which asks whether one model really beats another.
