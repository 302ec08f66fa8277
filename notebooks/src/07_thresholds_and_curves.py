# %% [markdown] given=["40"]
# # 07 · Thresholds and curves
#
# **One model can have high recall or high precision. So how good is the model?**
#
# Weights and resampling turned out to do mostly one thing: move the threshold. In this lesson we
# move it ourselves, through every value that it can take. You will learn to
#
# - build the precision-recall curve and the ROC curve by counting;
# - sum up each curve in one number, and say what guessing would score;
# - choose a threshold that meets a goal, such as "find four patients in five".
#
# The lesson takes about 40 minutes.

# %%
import numpy as np

from course_lib import average_precision, confusion, roc_auc, split, threshold_sweep
from course_lib.datasets import load, simulate_patients
from course_lib.display import BASELINE, NEGATIVE, POSITIVE, explore, new_plots, slider, table

# %% [markdown]
# ## Thirty patients in a queue
#
# A model has scored 30 made-up patients, and we have lined them up, highest score first. An `X` is
# an ill patient, and a dot is a healthy one.

# %%
queue = "XX.X..X..X.......X............"
y = np.array([mark == "X" for mark in queue]).astype(int)
scores = np.linspace(0.95, 0.08, 30).round(2)
print(f"{y.sum()} ill, {np.sum(y == 0)} healthy")
print("places of the ill:", np.flatnonzero(y) + 1)

# %% [markdown]
# A threshold cuts this queue in two, and flags everyone in front of the cut. Cut after the fourth
# patient: `XX.X` holds three of the six ill patients, and one false alarm. Recall is a half, and
# precision is three quarters.
#
# **Predict.** Move the cut back, one patient at a time. Can recall ever fall? Can precision ever
# rise?
#
# Each step adds one patient to the flagged group, so two running totals answer for every threshold
# at once. We call this a *sweep*.

# %%
found = np.cumsum(y == 1)
false_alarms = np.cumsum(y == 0)
recall = found / np.sum(y == 1)
precision = found / (found + false_alarms)
print("threshold  flagged     recall  precision")
for i in range(10):
    print(f"{scores[i]:9.2f}  {queue[: i + 1]:10}  {recall[i]:6.2f}  {precision[i]:9.2f}")

# %% [markdown]
# Recall never falls, because a patient who is found stays found. Precision goes both ways. It falls
# at each dot, and it rises again at the next `X`: from 0.67 to 0.75, for example. A lower threshold
# *usually* costs precision, but not at every step.
#
# `threshold_sweep` does the same counting. It also sorts the rows for you, and keeps rows with
# equal scores together, because no threshold can separate them.

# %%
sweep = threshold_sweep(y, scores)
print("same as ours:", np.allclose([sweep.recall, sweep.precision], [recall, precision]))
print("at 0.86:", sweep.at(0.86))

# %% [markdown]
# <!-- generated: library curves.threshold_sweep -->
#
# <details><summary>The library's own lines</summary>
#
# `threshold_sweep`, in `course_lib/curves.py`:
#
# ```python
# truth, scores = truth_and_scores(y_true, scores, positive)
# thresholds, positives, negatives = count_by_score(truth, scores)  # From the highest down.
# tp, fp = np.cumsum(positives), np.cumsum(negatives)
# return Sweep(thresholds=thresholds, tp=tp, fp=fp, fn=tp[-1] - tp, tn=fp[-1] - fp)
# ```
#
# </details>
#
# <!-- end -->
#
# ## Two pictures of one sweep
#
# Each threshold gives one point, and the points make a curve. Two curves are in common use.
#
# - The **precision-recall curve** shows precision against recall. Its best corner is the top right.
# - The **ROC curve** shows recall against the **false alarm rate**: the share of the negatives that
#   are flagged, or 1 − specificity. Its best corner is the top left. (ROC stands for "receiver
#   operating characteristic", a name from radar.)
#
# Lower the threshold one step at a time. Before each step, look at who is next in the queue, and
# say which way each ring will move.


# %%
def move_threshold(axes, threshold):
    c = sweep.at(threshold)
    axes[0].axhspan(threshold - 0.015, 1.02, color=BASELINE, alpha=0.2)
    ring = {"marker": "o", "markersize": 12, "color": "black", "fillstyle": "none", "mew": 2}
    axes[1].plot(c.recall, c.precision, clip_on=False, **ring)
    axes[2].plot(1 - c.specificity, c.recall, clip_on=False, **ring)
    return (
        f"recall           = {c.tp:2} found / 6 ill = {c.recall:.2f}\n"
        f"precision        = {c.tp:2} found / {c.tp + c.fp} flagged = {c.precision:.2f}\n"
        f"false alarm rate = {c.fp:2} false alarms / 24 healthy = {1 - c.specificity:.2f}"
    )


# %%
from course_lib.display import plot_precision_recall, plot_roc

axes = new_plots(3, height=3.8)
axes[0].plot(y[y == 1], scores[y == 1], "x", color=POSITIVE, markersize=6, mew=2)
axes[0].plot(y[y == 0], scores[y == 0], "o", color=NEGATIVE, markersize=4)
axes[0].set(xlabel="truth", ylabel="score", xlim=(-1, 2), ylim=(0, 1.02), title="Grey is flagged")
axes[0].set_xticks([0, 1], ["healthy", "ill"])
axes[1].plot(recall, precision, ".-", color="C2", linewidth=1)
axes[1].set(xlabel="recall", ylabel="precision", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
plot_roc(axes[2], sweep, color="C2", marker=".", linewidth=1)
axes[1].set_title("Precision-recall curve")
axes[2].set_title("ROC curve")
alt = "Thirty patients and a threshold. A ring marks that threshold on both curves."
explore(axes, move_threshold, alt=alt, threshold=slider(scores[::-1], start=0.86))

# %% [markdown]
# On the ROC curve, an ill patient is a step up and a healthy patient is a step to the right. You
# can read the whole queue from it. On the precision-recall curve, a healthy patient is a drop, and
# the first drops are the deepest: one false alarm matters a lot when few patients are flagged.
#
# ## One number for each curve
#
# To compare many models, we want one number for each curve. For the first, stop at each ill
# patient, note the precision there, and take the mean. This is the **average precision**.

# %%
print("precision at each ill patient:", precision[y == 1].round(2))
print(f"average precision: {precision[y == 1].mean():.3f}")

# %% [markdown]
# Each ill patient adds an equal step of recall. So 0.692 is also the area under the curve, if we
# draw it as flat steps. From now on we will.
#
# The area under the ROC curve, **ROC AUC**, has a simple meaning too. Pair every ill patient with
# every healthy one. In what share of the pairs does the ill patient have the higher score? (A tie
# would count as half.)

# %%
ill_is_higher = scores[y == 1][:, None] > scores[y == 0]
print("healthy patients behind each ill one:", ill_is_higher.sum(axis=1))
print(f"ROC AUC: {ill_is_higher.sum()} of {ill_is_higher.size} pairs = {ill_is_higher.mean():.3f}")

# %%
from sklearn.metrics import average_precision_score, roc_auc_score

print(f"course_lib:    {average_precision(y, scores):.3f}  {roc_auc(y, scores):.3f}")
print(f"scikit-learn:  {average_precision_score(y, scores):.3f}  {roc_auc_score(y, scores):.3f}")
print(f"scores / 100:  {average_precision(y, scores / 100):.3f}  {roc_auc(y, scores / 100):.3f}")

# %% [markdown]
# Both libraries agree with our counts. The last line shows what these metrics ignore: they see only
# the *order* of the queue. Divide every score by 100, so that nobody reaches the usual threshold,
# and neither number moves.
#
# Is 0.854 better than 0.692? We cannot say until we know the baseline of each. Let us give the
# patients random scores, many times.

# %%
rng = np.random.default_rng(0)
guesses = {}
for rows, ill in [(30, 6), (3_000, 600), (3_000, 60)]:
    labels, tries = np.arange(rows) < ill, rng.random((500, rows))
    guesses[f"{ill} ill of {rows:,}"] = {
        "prevalence": ill / rows,
        "average precision": np.mean([average_precision(labels, guess) for guess in tries]),
        "ROC AUC": np.mean([roc_auc(labels, guess) for guess in tries]),
    }
table(guesses, digits=2)

# %% [markdown]
# Guessing has a ROC AUC of about 0.5, whatever the data. Its average precision is about **the
# prevalence**, because any randomly flagged group is as ill as the whole population. (With only six
# ill patients, lucky guesses lift it above that.) So never report an average precision without the
# prevalence beside it.
#
# <!-- generated: library curves.average_precision curves.roc_auc -->
#
# <details><summary>The library's own lines</summary>
#
# `average_precision`, in `course_lib/curves.py`:
#
# ```python
# truth, scores = truth_and_scores(y_true, scores, positive)
# positives, negatives = sorted_by_class(truth, scores)
# thresholds = positives
# tp, fp = at_or_above(positives, thresholds), at_or_above(negatives, thresholds)
# precision = tp / (tp + fp)
# return float(ratio(precision.sum(), len(precision)))
# ```
#
# `roc_auc`, in `course_lib/curves.py`:
#
# ```python
# truth, scores = truth_and_scores(y_true, scores, positive)
# positives, negatives = sorted_by_class(truth, scores)
# pairs_in_order = count_below(negatives, positives).sum()
# return float(ratio(pairs_in_order, len(positives) * len(negatives)))
# ```
#
# </details>
#
# <!-- end -->
#
# ## The same model, a rarer disease
#
# We take 200 simulated ill patients, and a model that knows their true risk. Then we let more and
# more healthy people into the clinic. The model and the ill patients stay the same.
#
# **Predict.** Which curve will change?

# %%
crowd = simulate_patients(40_000, prevalence=0.005)
ill_scores, healthy_scores = crowd.probabilities[crowd.y == 1], crowd.probabilities[crowd.y == 0]
finds_160 = np.sort(ill_scores)[-160]


def clinic(healthy):
    """Return the labels and scores of all the ill, and of this many healthy people."""
    return np.repeat([1, 0], [200, healthy]), np.append(ill_scores, healthy_scores[:healthy])


# %%
def move_crowd(axes, healthy_people):
    patients = clinic(healthy_people)
    curve = threshold_sweep(*patients)
    c = curve.at(finds_160)
    plot_precision_recall(axes[0], curve, color="C2")
    plot_roc(axes[1], curve, color="C2")
    axes[0].plot([0, 1], [c.prevalence] * 2, "--", [c.recall], [c.precision], "o", color=BASELINE)
    axes[1].plot([0, 1], [0, 1], "--", [1 - c.specificity], [c.recall], "o", color=BASELINE)
    return (
        f"prevalence {c.prevalence:.1%}   average precision {average_precision(*patients):.2f}   "
        f"ROC AUC {roc_auc(*patients):.2f}\nat the dot: {c.tp} found, {c.fp:,} false alarms"
    )


# %%
axes = new_plots(2)
axes[0].set_title("Precision-recall curve (dashed: guessing)")
axes[1].set_title("ROC curve (dashed: guessing)")
explore(
    axes,
    move_crowd,
    alt="Both curves for one model. As healthy people are added, the precision-recall curve sinks "
    "and the ROC curve stays where it is.",
    healthy_people=slider([200, 600, 1_800, 3_800, 9_800, 19_800, 39_800], start=39_800),
)

# %% [markdown]
# Move the slider to the far left and back, and watch the count of false alarms. Here are three of
# its stops, all at the threshold that finds 160 patients.

# %%
stops = {}
for healthy in [200, 3_800, 39_800]:
    c = threshold_sweep(*clinic(healthy)).at(finds_160)
    stops[f"{healthy:,} healthy"] = {
        "false alarms": c.fp,
        "false alarm rate": 1 - c.specificity,
        "precision": c.precision,
        "ROC AUC": roc_auc(*clinic(healthy)),
        "average precision": average_precision(*clinic(healthy)),
    }
table(stops, digits=2)

# %% [markdown]
# The ROC AUC stays near 0.92, which sounds excellent. The false alarm rate hardly moves either. But
# 0.11 of a large crowd is 4,500 people, and precision falls from 0.86 to 0.03. **A ROC curve can
# look fine while nearly every flag is wrong.**
#
# The reason is in the denominators. Recall looks only at the ill, and the false alarm rate looks
# only at the healthy, so the ROC curve cannot know how many there are of each. Precision mixes the
# two groups, as the clinic's waiting room does.
#
# Neither curve is wrong. ROC AUC tells you how well the scores separate the classes, and it does
# not depend on the prevalence. The precision-recall curve tells you what using the model will be
# like, at *this* prevalence.
#
# ## Choosing one point
#
# A clinic cannot use a curve. It needs one threshold. We return to undiagnosed diabetes, where a
# flag means "give this person a blood test". Choosing a threshold is a way of learning from data,
# so we do it on the validation set.

# %%
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_lib import LogisticClassifier, threshold_by_precision, threshold_by_recall

data = load("diabetes")
parts = split(data.y, test=0.3, validation=0.3)
model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), LogisticClassifier())
risks = model.fit(data.X.iloc[parts.train], data.y[parts.train]).predict_proba(data.X)[:, 1]
y_val, risks_val = data.y[parts.validation], risks[parts.validation]
print(f"ROC AUC {roc_auc(y_val, risks_val):.2f}")
print(f"average precision {average_precision(y_val, risks_val):.2f}, prevalence {y_val.mean():.3f}")

# %% [markdown]
# An average precision of 0.13 sounds poor, but it is about three times what guessing gets. Two
# people at the clinic now state a goal. Each goal is a *floor*: a value that one metric must reach.
#
# - The doctor: "Find at least 80% of the ill, with the best precision that you can."
# - The laboratory: "At least 10% of our tests must find someone. Then find as many as you can."

# %%
from course_lib.display import new_plot, scorecard, show

chosen = {
    "doctor": threshold_by_recall(y_val, risks_val, at_least=0.8),
    "laboratory": threshold_by_precision(y_val, risks_val, at_least=0.1),
    "the default": 0.5,
}
validation = threshold_sweep(y_val, risks_val)
at_chosen = {f"{who}: {t:.3f}": validation.at(t) for who, t in chosen.items()}
scorecard(at_chosen, "precision", "recall", digits=2)

# %%
ax = new_plot("recall", "precision")
plot_precision_recall(ax, validation, color="C2", label="the model")
ax.axhline(y_val.mean(), color=BASELINE, linestyle="--", label="guessing")
for who, marker in [("doctor", "o"), ("laboratory", "s")]:
    c = validation.at(chosen[who])
    ax.plot(c.recall, c.precision, marker, color="black", label=f"the {who}'s threshold")
ax.set_ylim(0, 0.55)
ax.legend()
show(ax, alt="The diabetes model's curve is low but above guessing. Each goal picks a point on it.")

# %% [markdown]
# The default threshold flags nobody. Both useful thresholds lie near the prevalence, far below 0.5.
# The doctor's finds 50 patients with 543 false alarms, and the laboratory's finds 37 with 331. The
# doctor's recall of 0.88 is well above the floor: here, as in our queue, going a little further
# happened to raise the precision.
#
# The clinic follows the doctor. We fix that threshold, and take our one look at the test set.

# %%
on_test = confusion(data.y[parts.test], risks[parts.test] >= chosen["doctor"])
scorecard({"test set": on_test}, "precision", "recall", digits=2)

# %% [markdown]
# Recall is 0.93, well above the floor. Was that care, or luck? Our report is written, so we may
# now reuse these rows to study the method. We mix the validation and test rows, choose a threshold
# on one half, and measure its recall on the other half.

# %%
unseen = np.append(parts.validation, parts.test)
recalls = []
for seed in range(500):
    halves = split(data.y[unseen], test=0.5, validation=0, seed=seed)
    choose, measure = unseen[halves.train], unseen[halves.test]
    threshold = threshold_by_recall(data.y[choose], risks[choose], at_least=0.8)
    recalls.append(confusion(data.y[measure], risks[measure] >= threshold).recall)
low, high = np.percentile(recalls, [2.5, 97.5])
print(f"ill patients in each half: {data.y[choose].sum()}")
print(f"recall on new rows, middle 95%: {low:.2f} to {high:.2f}")
print(f"below the floor: {np.mean(np.array(recalls) < 0.8):.0%} of {len(recalls)} tries")

# %% [markdown]
# It was luck. On new rows the floor is missed about half of the time, and recall runs from 0.61 to
# 0.94. The threshold rests on only 57 ill patients, and it is placed where they *just* meet the
# goal. If the floor is a promise, aim above it, and collect more positives.
#
# ## A trap: joining the dots
#
# The article
# [Building and Evaluating Classification ML Models](https://towardsdatascience.com/building-and-evaluating-classification-ml-models-9c3f45038ef4)
# recommends the area under the precision-recall curve when both kinds of mistake matter. An obvious
# way to get an area is to join the points with straight lines. This is the *trapezoid rule*, and
# scikit-learn's `auc` uses it. Let us try it on the simulated crowd, for the true risks and for a
# model that gives everyone the same score.

# %%
from sklearn.metrics import auc, precision_recall_curve

constant = np.zeros(len(crowd.y))
areas = {}
for name, values in [("true risks", crowd.probabilities), ("one score for all", constant)]:
    heights, positions, _ = precision_recall_curve(crowd.y, values)
    areas[name] = {
        "trapezoid area": auc(positions, heights),
        "average precision": average_precision(crowd.y, values),
    }
table(areas, digits=4)

# %% [markdown]
# By the trapezoid rule, a model that knows nothing scores 0.5025, and beats the best possible
# model. The picture shows where that area comes from.

# %%
heights, positions, _ = precision_recall_curve(crowd.y, constant)
ax = new_plot("recall", "precision", height=3)
ax.fill_between(positions, heights, color=BASELINE, alpha=0.15)
ax.plot(positions, heights, "--", color=BASELINE)
ax.plot(positions[-1], heights[-1], "o", color="black", fillstyle="none", label="added point")
ax.plot(positions[0], heights[0], "o", color="black", label="real: everyone is flagged")
ax.text(0.12, 0.25, "The trapezoid rule\ncounts all of this.")
ax.legend()
show(ax, alt="A line joins an added point at top left to the only real point, at bottom right.")

# %% [markdown]
# A constant score has only one real point: flag everyone, with recall 1 and precision 0.005. For
# drawing, scikit-learn adds a point at recall 0 and precision 1. The straight line between them
# promises precisions that no threshold gives. Average precision uses real points only, and returns
# the prevalence, 0.005. Be most careful with models that give few different scores, such as small
# decision trees.
#
# ## Takeaways
#
# - A model puts rows in order. A threshold cuts that order, and a curve shows every possible cut.
# - Guessing has a ROC AUC of 0.5, and an average precision near the prevalence.
# - The ROC curve does not see the prevalence. When positives are rare, count the false alarms too.
# - Choose a threshold on validation data. A floor that is met there may be missed on new rows.
# - For the area under a precision-recall curve, use average precision, not the trapezoid rule.
#
# ## Test yourself

# %% [markdown] given=["3", "4", "0.83", "0.75"]
# **1.** A queue reads `X.X.`, highest score first. What are its average precision and its ROC AUC?
#
# <details><summary>Answer</summary>
#
# The precisions at the two ill patients are 1/1 and 2/3, so the average precision is 0.83. The ill
# patient is in front in 3 of the 4 pairs, so the ROC AUC is 0.75.
#
# </details>

# %% [markdown] given=["90%", "5%", "100", "100,000", "90", "5,000", "0.02"]
# **2.** A ROC curve passes through 90% recall at a false alarm rate of 5%. You screen 100 ill and
# 100,000 healthy people at that threshold. What is the precision?
#
# <details><summary>Answer</summary>
#
# You find 90 and raise 5,000 false alarms, so the precision is below 0.02. That point looks
# excellent on the ROC curve, and nearly every flag is wrong.
#
# </details>

# %% [markdown] given=["0.30", "0.20", "25%", "1%"]
# **3.** One team reports an average precision of 0.30. Another team, on other data, reports 0.20.
# Which model is better?
#
# <details><summary>Answer</summary>
#
# You cannot tell. At a prevalence of 25%, 0.30 is little more than guessing. At 1%, 0.20 is far
# above it. Compare models on the same rows.
#
# </details>
#
# Practise in [exercise set 07](../exercises/07_thresholds_and_curves.ipynb). Then go on to
# [lesson 08](08_choosing_a_metric.ipynb), which asks where a goal should come from.
