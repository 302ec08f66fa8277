# %% [markdown] given=["45"]
# # 08 · Choosing a metric
#
# **Three models, and the metrics disagree about which is best. Who decides?**
#
# The article
# [Building and Evaluating Classification ML Models](https://towardsdatascience.com/building-and-evaluating-classification-ml-models-9c3f45038ef4)
# answers that this is a business decision, to be made with people who know the field. The question
# to ask them is: *which mistake costs more?* You will learn to
#
# - turn their answer into a metric;
# - let that metric choose both the model and its threshold, on validation data;
# - report the result beside a baseline, after one look at the test set.
#
# The lesson takes about 45 minutes.

# %%
import numpy as np

# %% [markdown]
# ## Malignant or benign?
#
# Our data is the Wisconsin breast cancer study of Wolberg, Street and Mangasarian, which comes with
# scikit-learn. Each row describes the cell nuclei in a sample from one breast tumour. A tumour is
# *malignant* (cancer) or *benign* (not cancer). Always read what the labels mean before you count.
# %%
from sklearn.datasets import load_breast_cancer

from course_lib import LogisticClassifier, average_precision, confusion, split, threshold_sweep
from course_lib.display import BASELINE, new_plot, plot_precision_recall, scorecard, show, table

tumours = load_breast_cancer(as_frame=True)
for label, name in enumerate(tumours.target_names):
    print(f"label {label}: {name}, {np.sum(tumours.target == label)} rows")

# %% [markdown]
# Here malignant is **0**. If we used these labels as they are, "recall" would be the share of
# *benign* tumours found, and nothing would warn us. We turn them round, and put the test set away.

# %%
y = (tumours.target == 0).to_numpy().astype(int)
parts = split(y, test=0.25, validation=0.4)
y_val = y[parts.validation]
print(f"validation set: {y_val.sum()} malignant, {np.sum(y_val == 0)} benign")

# %% [markdown]
# Imagine a small laboratory that can afford only one measurement. There are three candidates: the
# **size** of the nuclei, the depth of the **dents** in their outline, and their **texture**. We fit
# one logistic regression to each.

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

candidates = {"size": ["mean radius"], "dents": ["worst concavity"], "texture": ["mean texture"]}


def fit_and_score(columns, train):
    """Learn from the rows in `train`, and return a score for every row."""
    X = tumours.data[columns].to_numpy()
    model = make_pipeline(StandardScaler(), LogisticClassifier()).fit(X[train], y[train])
    return model.predict_proba(X)[:, 1]


scores = {name: fit_and_score(columns, parts.train) for name, columns in candidates.items()}
sweeps = {name: threshold_sweep(y_val, s[parts.validation]) for name, s in scores.items()}

# %% [markdown]
# ## Each metric has its own winner
#
# The article gives two pieces of advice. First, set a baseline before you try to improve anything.
# Second, match the metric to the mistake: recall if a missed tumour costs most, precision if a
# false alarm costs most, and F1 or the area under the precision-recall curve if both matter.
#
# **Predict.** A missed cancer is terrible, so suppose that we choose by recall. Who wins?

# %%
baselines = {
    "always zero": confusion(y_val, np.zeros_like(y_val)),
    "always one": confusion(y_val, np.ones_like(y_val)),
}
at_half = {f"{name} at 0.5": sweep.at(0.5) for name, sweep in sweeps.items()}
top_five = {"size, top 5 only": sweeps["size"].at(np.sort(scores["size"][parts.validation])[-5])}
scorecard(baselines | at_half | top_five, "recall", "precision", "f1", digits=2)

# %% [markdown]
# Recall chooses the baseline that calls every tumour malignant. Precision is as easy to please:
# flag the five surest cases and miss the other 80. Each of these metrics counts one kind of
# mistake, so it treats the other kind as free.
#
# The floors of lesson 07 mend that. "Misses cost most" becomes: reach a recall of 0.95, then
# compare the precisions. "False alarms cost most" is the other way round. Each model may use its
# own best threshold, since 0.5 is only a habit.


# %%
def metrics_of(labels, values):
    sweep = threshold_sweep(labels, values)
    return {
        "precision, if recall >= 0.95": sweep.precision[sweep.recall >= 0.95].max(),
        "recall, if precision >= 0.95": sweep.recall[sweep.precision >= 0.95].max(initial=0),
        "best F1": sweep.f1.max(),
        "average precision": average_precision(labels, values),
    }


entrants = scores | {"one score for all": np.zeros(len(y))}
table({name: metrics_of(y_val, s[parts.validation]) for name, s in entrants.items()}, digits=2)

# %% [markdown]
# The same models, on the same rows, change places from column to column. When misses matter most,
# dents wins. When false alarms matter most, size wins, and dents cannot reach the floor at all.
# Even the two metrics for "both matter" disagree: F1 prefers dents, and average precision prefers
# size. (That lead in F1 is small, and on other splits it usually goes to size.) The curves show
# what is going on.

# %%
styles = {"size": "-", "dents": "--", "texture": ":"}
ax = new_plot("recall", "precision")
for name, sweep in sweeps.items():
    plot_precision_recall(ax, sweep, linestyle=styles[name], label=name)
ax.axhline(y_val.mean(), color=BASELINE, linewidth=1, label="guessing")
ax.legend(loc="lower left", ncols=4)
show(
    ax,
    alt="Three precision-recall curves. Size is highest at low recall, dents is highest at high "
    "recall, and texture lies mostly below both.",
)

# %% [markdown]
# The curves **cross**. Very large nuclei are almost always malignant, so size starts with no false
# alarms. But some cancers have small nuclei, and size reaches them only by flagging many benign
# tumours. Dents has the opposite character: some benign tumours have deep dents, but few cancers
# have none. No calculation on this data can say which end of the curve matters to the laboratory.
#
# ## Put a price on each mistake
#
# So we ask the doctors. A false alarm means one more examination and an anxious week. A miss means
# late treatment. Suppose they say: "We would accept ten false alarms to avoid one miss." That
# sentence gives each mistake a **cost**, and gives us a metric:
#
# $$\text{total cost} = 10 \times \text{misses} + 1 \times \text{false alarms}$$
#
# The costs in this lesson are made up. Their unit can be money, hours or harm.

# %%
for name, c in (baselines | at_half).items():
    print(f"{name:15} 10 x {c.fn:2} + {c.fp:3} = {10 * c.fn + c.fp}")

# %% [markdown]
# At the threshold 0.5, **all three models cost more than flagging everyone**. Without that
# baseline, we would have picked one of them and felt good about it.
#
# The fault is in the threshold. A sweep holds the misses and false alarms at every threshold, so
# one line of numpy prices them all.

# %%
from course_lib import threshold_by_cost

dents = sweeps["dents"]
totals = 10 * dents.fn + 1 * dents.fp
cheapest = threshold_by_cost(y_val, scores["dents"][parts.validation], miss=10, false_alarm=1)
print(f"by hand:    threshold {dents.thresholds[totals.argmin()]:.3f}, cost {totals.min()}")
print(f"course_lib: threshold {cheapest:.3f}, {dents.at(cheapest)}")

# %%
ax = new_plot("threshold", "total cost", xlim=(0, 0.7), ylim=(0, 400))
for name, sweep in sweeps.items():
    total = sweep.cost(miss=10, false_alarm=1)
    ax.step(sweep.thresholds, total, styles[name], where="post", label=name)
always_one = baselines["always one"].cost(miss=10, false_alarm=1)
ax.axhline(always_one, color=BASELINE, linewidth=1, label="always one")
ax.plot(cheapest, totals.min(), "o", color="black", label="the cheapest")
ax.legend(loc="upper left")
show(ax, alt="Each model's cost against its threshold. All three are lowest far below one half.")

# %% [markdown]
# Dents at the threshold 0.193 costs 62, less than half of what the better baseline costs. It is the
# same model that cost 193 a moment ago.
#
# Why so low? Take a tumour that is malignant with probability $p$. Clearing it costs $10p$ on
# average, and flagging it costs $1 - p$. Flagging is cheaper as soon as $p$ passes
#
# $$\frac{\text{cost of a false alarm}}{\text{cost of a false alarm} + \text{cost of a miss}}$$
#
# which here is one in eleven. The default of 0.5 therefore says that both mistakes cost the same.
# The formula needs true probabilities, and our model's are only rough, so its cheapest threshold is
# a different one. The search needs only scores. [Lesson 09](09_calibration.ipynb) shows how to
# check probabilities.
#
# <!-- generated: library decisions.threshold_by_cost -->
#
# <details><summary>The library's own lines</summary>
#
# `threshold_by_cost`, in `course_lib/decisions.py`:
#
# ```python
# sweep = _sweep(y_true, scores, positive)
# miss, false_alarm = in_range(miss, "miss", 0), in_range(false_alarm, "false_alarm", 0)
# costs = miss * sweep.fn + false_alarm * sweep.fp
# flag_nobody = miss * sweep.tp[-1]  # Every positive is missed.
# best = _first_best(-np.append(flag_nobody, costs))
# return _threshold(sweep, best - 1) if best else math.inf
# ```
#
# </details>
#
# <!-- end -->
#
# ## Change the costs, change the winner
#
# Another laboratory might send every flagged patient straight to surgery, and check all the others
# again soon. There, a false alarm is the worse mistake. In the explorer, each model gets its
# cheapest threshold for the costs that you set. Try these:
#
# 1. Lower the cost of a miss to 1, then raise that of a false alarm. When does the winner change?
# 2. Compare the costs 10 and 1 with the costs 20 and 2. What changes, and what does not?
# 3. Make a miss cost 50 false alarms. How many misses does each model still allow?


# %%
from course_lib.display import NEGATIVE, POSITIVE, explore, slider


def best_counts(labels, values, **costs):
    return confusion(labels, values >= threshold_by_cost(labels, values, **costs))


def contest(**costs):
    """Return the validation counts of each model at its best, and of the cheaper baseline."""
    counts = {name: best_counts(y_val, s[parts.validation], **costs) for name, s in scores.items()}
    baseline = min(baselines, key=lambda name: baselines[name].cost(**costs))
    return counts | {baseline: baselines[baseline]}


# %%
def move_costs(ax, miss, false_alarm):
    counts = contest(miss=miss, false_alarm=false_alarm)
    paid = np.array([[miss * c.fn, false_alarm * c.fp] for c in counts.values()])
    total = paid.sum(axis=1)
    shares = paid / total[-1]
    ax.barh(range(4), shares[:, 0], color=POSITIVE, hatch="//")
    ax.barh(range(4), shares[:, 1], left=shares[:, 0], color=NEGATIVE)
    for place in np.flatnonzero(total == total.min()):
        ax.text(shares[place].sum() + 0.02, place, "cheapest", va="center", weight="bold")
    return "\n".join(
        f"{name:11} {miss} x {c.fn:2} missed + {false_alarm} x {c.fp:3} false alarms = {cost}"
        for (name, c), cost in zip(counts.items(), total, strict=True)
    )


# %%
ax = new_plot("cost, as a share of the cheaper baseline's", "model", height=2.8)
ax.set(xlim=(0, 1.05), ylim=(3.6, -0.6), yticks=range(4), yticklabels=[*scores, "baseline"])
ax.barh(0, 0, color=POSITIVE, hatch="//", label="from misses")
ax.barh(0, 0, color=NEGATIVE, label="from false alarms")
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
explore(
    ax,
    move_costs,
    alt="The cost of each model beside the baseline. Dents is cheapest when a miss costs ten false "
    "alarms. Size is cheapest when a false alarm is the worse mistake.",
    miss=slider([1, 2, 3, 5, 10, 20, 50], start=10),
    false_alarm=slider([1, 2, 3, 5, 10, 20]),
)

# %% [markdown]
# Only the *ratio* of the costs matters. Size wins when false alarms cost more, and dents wins when
# misses cost several times more. But push a miss to 50, and size is back. Should we believe all of
# that? It comes from one split of a small data set. We divide the training and validation rows
# again, 100 times, and count the wins. The test set stays out of it.

# %%
ratios = {"1 : 10": (1, 10), "1 : 3": (1, 3), "1 : 1": (1, 1), "3 : 1": (3, 1)}
ratios |= {"10 : 1": (10, 1), "50 : 1": (50, 1)}
wins = {ratio: dict.fromkeys([*candidates, "tie"], 0) for ratio in ratios}
usable = np.append(parts.train, parts.validation)
for seed in range(100):
    halves = split(y[usable], test=0.5, validation=0, seed=seed)
    train, held = usable[halves.train], usable[halves.test]
    refits = {name: fit_and_score(columns, train)[held] for name, columns in candidates.items()}
    for ratio, (miss, false_alarm) in ratios.items():
        costs = {"miss": miss, "false_alarm": false_alarm}
        bill = {name: best_counts(y[held], s, **costs).cost(**costs) for name, s in refits.items()}
        best = [name for name in bill if bill[name] == min(bill.values())]
        wins[ratio][best[0] if len(best) == 1 else "tie"] += 1
table(wins).rename_axis(columns="miss : false alarm")

# %% [markdown]
# The main change is real. When false alarms cost more, size wins every time. At 10 : 1, dents wins
# 73 times in 100, so it is the better bet but not a sure one. Do not trust the row for 50 : 1.
# There the winner depends on the one or two hardest tumours, and that row changes a lot with the
# rows that were put away for testing.
#
# We picked these measurements because their curves cross. That does not always happen. Here is
# what the laboratory would gain if it could measure everything.

# %%
everything = fit_and_score(list(tumours.data), parts.train)[parts.validation]
for miss, false_alarm in [(1, 10), (1, 1), (10, 1)]:
    costs = {"miss": miss, "false_alarm": false_alarm}
    single = min(c.cost(**costs) for c in contest(**costs).values())
    full = best_counts(y_val, everything, **costs).cost(**costs)
    print(f"{miss:2} : {false_alarm:<2}  best single measurement {single:.0f}, all {full:.0f}")

# %% [markdown]
# That model wins at each of these costs. When one curve lies above the others, the costs only
# choose its threshold.
#
# ## When nobody will name a price
#
# Often the doctors will say only "recall matters more than precision". **F-beta** is F1 with a dial
# for that. A miss counts $\beta^2$ times as much as a false alarm:
#
# $$F_\beta = \frac{(1 + \beta^2) \times \text{found}}
# {(1 + \beta^2) \times \text{found} + \beta^2 \times \text{misses} + \text{false alarms}}$$
#
# With $\beta = 1$ this is F1. A larger $\beta$ leans towards recall, and a smaller one towards
# precision.

# %%
from sklearn.metrics import fbeta_score

from course_lib import threshold_by_f_beta

by_beta = {}
for beta in [0.5, 1, 3]:
    for name in ["size", "dents"]:
        values = scores[name][parts.validation]
        threshold = threshold_by_f_beta(y_val, values, beta=beta)
        c = confusion(y_val, values >= threshold)
        row = {"threshold": threshold, "misses": c.fn, "false alarms": c.fp}
        row["F-beta"] = c.f_beta(beta)
        row["scikit-learn"] = fbeta_score(y_val, values >= threshold, beta=beta)
        by_beta[f"beta {beta}, {name}"] = row
table(by_beta)

# %% [markdown]
# As beta grows, the threshold falls, misses are traded for false alarms, and the lead passes from
# size to dents. At beta 3, a miss counts as nine false alarms, and F-beta picks the very threshold
# that our costs picked. The two often land close together, but they are different formulas and need
# not agree.
#
# So F-beta does not free you from the decision: choosing F1 is choosing $\beta = 1$. And like F1 in
# [lesson 02](02_precision_recall.ipynb), it never counts the cleared negatives. When you can get
# costs, use them. A doctor can argue with "ten false alarms for one miss", but hardly with a beta.
#
# <!-- generated: library metrics.f_beta -->
#
# <details><summary>The library's own lines</summary>
#
# `f_beta`, in `course_lib/metrics.py`:
#
# ```python
# weight = in_range(beta, "beta", 0) ** 2
# found = (1 + weight) * self.tp
# return ratio(found, found + weight * self.fn + self.fp)
# ```
#
# </details>
#
# <!-- end -->
#
# ## A trap: reporting the number that you minimised
#
# Dents cost 62 on the validation set. It is tempting to report that. But we tried every threshold
# on those rows and kept the luckiest. To see what that does, we cut the validation set in half,
# choose a threshold on one half, and price it on both.

# %%
agreed = {"miss": 10, "false_alarm": 1}
values, on_own, on_other = scores["dents"][parts.validation], [], []
for seed in range(300):
    halves = split(y_val, test=0.5, validation=0, seed=seed)
    threshold = threshold_by_cost(y_val[halves.train], values[halves.train], **agreed)
    for rows, results in [(halves.train, on_own), (halves.test, on_other)]:
        total = confusion(y_val[rows], values[rows] >= threshold).cost(**agreed)
        results.append(100 * total / len(rows))
print(f"mean cost per 100 tumours, on the rows that chose the threshold: {np.mean(on_own):.0f}")
print(f"mean cost per 100 tumours, on the other rows:                    {np.mean(on_other):.0f}")

# %% [markdown]
# The same thresholds cost 26 on the rows that chose them, and 35 on other rows. A threshold is only
# one number, but it is fitted to the data like any other. This is why we kept a test set.
#
# ## One look at the test set
#
# Write the decision down *before* you look: the costs are 10 and 1, the model is dents, and the
# threshold is the one from the validation set. Nothing that we see next may change them.

# %%
y_test = y[parts.test]
final = {
    "always zero": confusion(y_test, np.zeros_like(y_test)),
    "always one": confusion(y_test, np.ones_like(y_test)),
    f"dents at {cheapest:.3f}": confusion(y_test, scores["dents"][parts.test] >= cheapest),
}
report = scorecard(final, "recall", "precision", digits=2)
report["cost per 100"] = [round(100 * c.cost(**agreed) / len(y_test)) for c in final.values()]
print(f"{len(y_test)} tumours, {y_test.sum()} malignant, prevalence {y_test.mean():.0%}")
report

# %% [markdown]
# Now we can write a report that a doctor can check:
#
# > We counted one miss as ten false alarms. On 142 new tumours, the model found 51 of the 53
# > cancers and raised 26 false alarms. Its cost was 32 per 100 tumours, against 63 for flagging
# > them all.
#
# The report has two limits. One more miss would move the cost a lot, and
# [lesson 10](10_confidence_intervals.ipynb) measures that kind of doubt. Also, 37% of these tumours
# are malignant. Where cancer is rarer, false alarms make up more of the total, and the choice must
# be made again on data from that place.
#
# ## Takeaways
#
# - Recall alone and precision alone each treat one mistake as free. Add a floor, or use costs.
# - Ask how many false alarms one miss is worth. The answer picks the threshold, and where curves
#   cross, it picks the model too.
# - Price the baselines as well. A good model at a bad threshold can lose to one.
# - Agree on the metric first, choose on validation data, and look at the test set once.
#
# ## Test yourself

# %% [markdown] given=["4", "30", "9", "5", "20", "0.95", "19"]
# **1.** Model A makes 4 misses and 30 false alarms. Model B makes 9 misses and 10 false alarms.
# When is A the better choice?
#
# <details><summary>Answer</summary>
#
# A avoids 5 misses and pays with 20 more false alarms. It is better when a miss costs more than 4
# false alarms. The doctors need not give an exact price, only say which side of 4 it is on.
#
# </details>
#
# **2.** A spam filter flags spam. Losing a real message is 19 times as bad as seeing one spam. If
# its probabilities are true, where should the threshold be?
#
# <details><summary>Answer</summary>
#
# At 19 / (19 + 1) = 0.95. A lost message is a false alarm, so the filter must be very sure.
#
# </details>
#
# **3.** The test cost disappoints you. You try size on the test set too, and it is cheaper. May you
# switch, and report the cost of size?
#
# <details><summary>Answer</summary>
#
# You may switch, but that cost is no longer a fair report. The test set has now helped to choose,
# so it has become a validation set. A fair number needs new rows.
#
# </details>
#
# Practise in [exercise set 08](../exercises/08_choosing_a_metric.ipynb). Then go on to
# [lesson 09](09_calibration.ipynb), which asks when a score can be trusted as a probability.
