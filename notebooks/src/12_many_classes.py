# %% [markdown] given=["35"]
# # 12 · Many classes
#
# **With ten classes there are ten recalls. Which one goes in the report?**
#
# Until now, every row was positive or negative. With more classes, a rare one has more places to
# hide. The good news is that you need no new metric. You will learn to
#
# - read a confusion matrix of any size;
# - get each class's precision and recall from the four counts that you already know;
# - compute macro, micro and weighted averages, and say which of them can hide a rare class.
#
# The lesson takes about 35 minutes.

# %%
import numpy as np

from course_lib import LogisticClassifier, confusion, confusion_matrix, interval, split
from course_lib.display import new_plot, new_plots, scorecard, show, table

# %% [markdown]
# ## Cold, flu or pneumonia?
#
# Here are 25 made-up patients with a cough. Each letter is one patient: `c` for a cold, `f` for
# flu, and `p` for pneumonia, which is the rarest and the most dangerous.

# %%
truth = np.array(list("cccccccccccccccc" + "fffff" + "pppp"))
said = np.array(list("cccccccccccccccf" + "cfffp" + "cffp"))
print(f"right: {np.sum(truth == said)} of {len(truth)}, accuracy {np.mean(truth == said):.2f}")

# %% [markdown]
# The confusion matrix now has three rows and three columns. As before, a row is a true class and a
# column is a prediction.

# %%
counts = np.array(
    [[np.sum((truth == row) & (said == column)) for column in "cfp"] for row in "cfp"]
)
table(
    {
        f"has {name}": dict(zip(["said cold", "said flu", "said pneumonia"], row, strict=True))
        for name, row in zip(["a cold", "flu", "pneumonia"], counts, strict=True)
    }
)

# %% [markdown]
# The right answers lie on the diagonal. Every other cell is one particular mistake: two patients
# with pneumonia were told that they have flu.
#
# **Count by hand.** Call flu "positive", and everything else "negative". How many flu patients are
# found, how many are missed, and how many false alarms are there?

# %%
scorecard({k: confusion(truth == k, said == k) for k in "cfp"}, "precision", "recall", digits=2)

# %% [markdown]
# For flu, 3 are found. The rest of its *row* holds its 2 misses, and the rest of its *column* holds
# its 3 false alarms. This view is called *one against the rest*, and it used only our two-class
# `confusion`. Every metric of this course now works for each class.
#
# Notice that each mistake is counted twice. Pneumonia called flu is a miss for pneumonia and a
# false alarm for flu. So the FP and FN columns have the same total.
#
# ## Three ways to make one number
#
# We now have three recalls. To average them, we must decide who gets a vote.
#
# - The **macro average** gives one vote to each *class*.
# - The **weighted average** gives one vote to each *row*, so a class counts as much as its size.
# - The **micro average** adds up the counts of all classes first, and divides once.
#
# **Predict.** Which of the three will be lowest?

# %%
found, sizes = counts.diagonal(), counts.sum(axis=1)
print(f"macro recall:    {np.mean(found / sizes):.2f}")
print(f"weighted recall: {np.average(found / sizes, weights=sizes):.2f}")
print(f"micro recall:    {found.sum() / sizes.sum():.2f}")

# %% [markdown]
# Macro recall is 0.60, because pneumonia has a third of the votes. With two classes, you know it as
# balanced accuracy.
#
# The other two are both 0.76, and you have seen that number: it is the accuracy. This is no
# accident. Both come down to all the right answers, divided by all the rows. And since total false
# alarms equal total misses, micro precision and micro F1 are the accuracy too. `confusion_matrix`
# lets us check.

# %%
AVERAGES, METRICS = ["macro", "weighted", "micro"], ["precision", "recall", "f1"]


def averages(matrix):
    return {kind: {name: getattr(matrix, kind)(name) for name in METRICS} for kind in AVERAGES}


table(averages(confusion_matrix(truth, said)))

# %% [markdown]
# Four of these nine numbers are accuracy under another name. That holds whenever each row has one
# true class and gets one prediction. So a report of "micro F1" brings back the accuracy trap of
# [lesson 01](01_accuracy_trap.ipynb).
#
# <!-- generated: library multiclass.macro multiclass.weighted multiclass.micro -->
#
# <details><summary>The library's own lines</summary>
#
# `macro`, in `course_lib/multiclass.py`:
#
# ```python
# return float(np.mean(self._values(metric)))
# ```
#
# `weighted`, in `course_lib/multiclass.py`:
#
# ```python
# sizes = self.counts.sum(axis=1)
# return float(np.average(self._values(metric)[sizes > 0], weights=sizes[sizes > 0]))
# ```
#
# `micro`, in `course_lib/multiclass.py`:
#
# ```python
# tp, fp, fn, tn = np.sum([[c.tp, c.fp, c.fn, c.tn] for c in self.per_class.values()], axis=0)
# return float(getattr(Confusion(tp=tp, fp=fp, fn=fn, tn=tn), measure_name(metric)))
# ```
#
# </details>
#
# <!-- end -->
#
# ## Ten digits, three of them rare
#
# scikit-learn's handwritten digits have ten classes of about equal size. We make 3, 8 and 9 rare,
# by keeping only 30 images of each.

# %%
from sklearn.datasets import load_digits

images, digits = load_digits(return_X_y=True)
RARE = [3, 8, 9]
rng = np.random.default_rng(0)
dropped = np.concatenate([rng.permutation(np.flatnonzero(digits == d))[30:] for d in RARE])
X, y = np.delete(images, dropped, axis=0) / 16, np.delete(digits, dropped)
parts = split(y, test=0.3, validation=0.3)
y_val = y[parts.validation]
print("digit:          ", *(f"{d:2}" for d in range(10)))
print("training rows:  ", *(f"{n:2}" for n in np.bincount(y[parts.train])))
print("validation rows:", *(f"{n:2}" for n in np.bincount(y_val)))

# %% [markdown]
# `split` keeps the share of every class. The model can be built from two-class parts as well: we
# fit one logistic regression for each digit against the rest, and the highest score wins.

# %%
models = [LogisticClassifier().fit(X[parts.train], y[parts.train] == d) for d in range(10)]
scores = np.column_stack([model.predict_proba(X)[:, 1] for model in models])
predicted = scores[parts.validation].argmax(axis=1)
print(f"accuracy: {np.mean(predicted == y_val):.1%}")
print(f"baseline, always the most common digit: {np.bincount(y_val).max() / len(y_val):.1%}")

# %% [markdown]
# An accuracy of 95.3%, against a baseline of 13.6%. This time the baseline raises no alarm: with
# seven large classes, no constant answer can look good.
#
# **Predict.** What share of the 8s does this model read correctly?
#
# We colour each cell by its share of its *row*. If we coloured by the count, the rare rows would be
# pale whatever happened in them.

# %%
matrix = confusion_matrix(y_val, predicted)
shares = matrix.counts / matrix.counts.sum(axis=1, keepdims=True)
ax = new_plot("predicted digit", "true digit", height=4.6, xticks=range(10))
ax.set_yticks(range(10), [f"(rare) {d}" if d in RARE else d for d in range(10)])
ax.figure.colorbar(ax.imshow(shares, vmin=0, vmax=1), label="share of the row")
for row, column in np.argwhere(matrix.counts):
    ink = "white" if shares[row, column] > 0.6 else "black"
    ax.text(column, row, matrix.counts[row, column], ha="center", va="center", color=ink)
ax.grid(False)
show(
    ax,
    alt="The confusion matrix of ten digits. The common digits lie almost wholly on the diagonal. "
    "The rows of the rare digits spill into other columns.",
)

# %%
scorecard({f"digit {d}": c for d, c in matrix.per_class.items()}, *METRICS, digits=2)

# %% [markdown]
# The model reads only 4 of the 9 eights. All three rare digits have perfect precision and lower
# recall than any common digit: the model names them only when it is very sure. Their misses become
# false alarms for the common digits, such as 1 and 7.
#
# Nine images are very few, so ask how sure that recall is, as in [lesson
# 10](10_confidence_intervals.ipynb).

# %%
eights = interval(y_val == 8, predicted == 8, "recall")
print(f"recall for 8: {eights.estimate:.2f}, from {eights.low:.2f} to {eights.high:.2f}")

# %% [markdown]
# The interval is wide, and with another seed the figures for each rare digit move a lot. What stays
# is that the rare digits, taken together, are missed far more often than the common ones.
#
# Is that because they are rare, or because they are hard to read? Look at the missed ones.

# %%
missed = np.flatnonzero(np.isin(y_val, RARE) & (predicted != y_val))
axes = new_plots(8, height=1.5)
for ax in axes:
    ax.set_axis_off()
for ax, i in zip(axes, missed, strict=False):
    ax.imshow(X[parts.validation][i].reshape(8, 8), cmap="gray_r")
    ax.set_title(f"{y_val[i]}, read as {predicted[i]}", size=9)
show(
    axes, alt="Small grey images of rare digits that the model missed, each with its wrong answer."
)

# %% [markdown]
# Some are hard for a person too, so looking does not settle it. An experiment does. We give each
# rare digit 60 of the dropped images as extra training rows, which makes it as common as the
# others, and judge on the same validation set.

# %%
extra = np.concatenate([dropped[digits[dropped] == d][:60] for d in RARE])
X_more = np.vstack([X[parts.train], images[extra] / 16])
y_more = np.append(y[parts.train], digits[extra])
refits = [LogisticClassifier().fit(X_more, y_more == d) for d in range(10)]
again = np.argmax([model.predict_proba(X[parts.validation])[:, 1] for model in refits], axis=0)
is_rare = np.isin(y_val, RARE)
for name, answers in [("12 training rows each", predicted), ("72 training rows each", again)]:
    print(f"{name}: {np.sum(answers[is_rare] != y_val[is_rare])} of {is_rare.sum()} missed")

# %% [markdown]
# The misses fall from 8 to 3, so rarity was the main cause. Real projects seldom have spare rows,
# so we go on with the first model.
#
# ## Which average notices?
#
# Here are the first model's averages, with scikit-learn's beside ours.

# %%
from sklearn.metrics import precision_recall_fscore_support

both = {}
for kind, ours in averages(matrix).items():
    theirs = precision_recall_fscore_support(y_val, predicted, average=kind, zero_division=0)
    both[kind] = ours
    both[f"{kind}, scikit-learn"] = dict(zip(METRICS, theirs[:3], strict=True))
table(both)

# %% [markdown]
# The libraries agree. The weighted and micro averages all stay near the accuracy, because the rare
# digits have few rows. Macro recall, at 0.891, is the one that shows the problem most clearly.
# Macro *precision* does not show it at all, since a model that seldom names a class is seldom wrong
# about it. You have to choose the metric as well as the average.
#
# ## Give the rare digits a push
#
# With two classes, we would now lower the threshold. Here there is no threshold, only a contest
# between ten scores. But we can favour the rare digits in that contest: multiply their scores by a
# *boost* before we pick the highest.


# %%
from course_lib.display import NEGATIVE, POSITIVE, explore, slider


def with_boost(rows, boost):
    factors = np.where(np.isin(range(10), RARE), boost, 1)
    return confusion_matrix(y[rows], (scores[rows] * factors).argmax(axis=1))


def rare_counts(matrix):
    rare = [matrix.per_class[d] for d in RARE]
    tp, fn, fp = np.sum([[c.tp, c.fn, c.fp] for c in rare], axis=0)
    return f"rare digits: {tp} found, {fn} missed, {fp} false alarms"


# %% [markdown]
# Raise the boost one step at a time, and watch which average notices. Then switch to precision to
# see who pays. Can a boost be too large even for macro recall?


# %%
def move_boost(ax, boost, metric):
    boosted = with_boost(parts.validation, boost)
    for digit, c in boosted.per_class.items():
        look = {"color": POSITIVE, "hatch": "//"} if digit in RARE else {"color": NEGATIVE}
        ax.bar(digit, getattr(c, metric), alpha=0.6, **look)
    ax.axhline(boosted.macro(metric), color="black")
    ax.axhline(boosted.micro(metric), color="black", linestyle=":")
    values = "   ".join(f"{kind} {getattr(boosted, kind)(metric):.3f}" for kind in AVERAGES)
    return f"{rare_counts(boosted)}\n{metric}: {values}"


# %%
BOOSTS = [1, 2, 3, 5, 10, 20, 50]
ax = new_plot("digit (striped: rare)", "the chosen metric", ylim=(0, 1.03), xticks=range(10))
ax.plot([], color="black", label="macro average")
ax.plot([], ":", color="black", label="micro average (accuracy)")
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
explore(
    ax,
    move_boost,
    alt="One bar for each digit, and two averages. Without a boost, the rare digits have the "
    "lowest recall, and the macro average lies well below the micro average.",
    boost=slider(BOOSTS),
    metric=slider(METRICS, start="recall"),
)

# %% [markdown]
# A small boost finds more rare digits, and accuracy hardly moves. A huge one takes rows from the
# common digits, and every average falls.
#
# Suppose that finding each digit matters equally. That goal is macro recall, so we let it choose
# the boost on the validation set, and look once at the test set.

# %%
best = max(BOOSTS, key=lambda boost: with_boost(parts.validation, boost).macro("recall"))
for boost in [1, best]:
    result = with_boost(parts.test, boost)
    print(f"boost {boost}: {rare_counts(result)}")
    macros = "   ".join(f"{name} {result.macro(name):.3f}" for name in METRICS)
    print(f"  accuracy {result.micro('recall'):.3f}   macro: {macros}")

# %% [markdown]
# The boost finds 21 rare digits in place of 19, and pays with 7 false alarms. Macro recall rises a
# little, and macro precision falls. It is the trade that a threshold makes, and like a threshold it
# teaches the model nothing new. With so few rare images the size of the gain is uncertain, and
# macro F1 goes up with some seeds and down with others.
#
# ## A trap: the class that is never predicted
#
# Suppose that a model never answers 8. We can make one by taking that score out of the contest. Its
# recall for 8 is 0. Its precision for 8 is undefined, because it flagged nothing. So what is its
# macro precision?

# %%
from sklearn.metrics import precision_score

never_8 = (scores[parts.validation] * (np.arange(10) != 8)).argmax(axis=1)
choices = {"course_lib": confusion_matrix(y_val, never_8).macro("precision")}
for rule, value in [("count it as 0", 0), ("leave it out", np.nan), ("count it as 1", 1)]:
    choices[rule] = precision_score(y_val, never_8, average="macro", zero_division=value)
table({rule: {"macro precision": value} for rule, value in choices.items()})

# %% [markdown]
# One set of predictions gives 0.851, 0.945 or 0.951, depending on a setting that reports seldom
# mention. scikit-learn counts it as 0 and warns you, unless you choose a rule. The other two rules
# are worse: they hide that a whole class has been given up. `course_lib` answers "undefined", which
# sends you to the table of classes. Macro recall and macro F1 have no such gap, as long as every
# class occurs in the true labels.
#
# ## Takeaways
#
# - Treat each class as positive in turn. Its row holds its misses, and its column its false alarms.
# - Micro precision, micro recall, micro F1 and weighted recall are all the accuracy.
# - A macro average gives a rare class a full vote. Use it when every class matters equally.
# - Any average can hide one class. Show the table for each class too, with its counts.
#
# ## Test yourself

# %% [markdown] given=["90", "5", "0.90", "0.33", "50", "0.98"]
# **1.** Three classes have 90, 5 and 5 rows. A model always answers the first class. What are its
# micro F1 and its macro recall?
#
# <details><summary>Answer</summary>
#
# Micro F1 is the accuracy, 0.90. The recalls are 1, 0 and 0, so macro recall is 0.33.
#
# </details>
#
# **2.** A colleague says: "Our classes are unequal, so I used the *weighted* average to correct for
# that." What do you reply?
#
# <details><summary>Answer</summary>
#
# It does the opposite. The class weights of lesson 05 favour the rare class, but a weighted average
# favours the large classes. The average that treats all classes alike is macro.
#
# </details>
#
# **3.** A model for 50 diseases has a macro recall of 0.98. Can there be a disease that it never
# finds?
#
# <details><summary>Answer</summary>
#
# Yes. If it is perfect on all the others, one recall of 0 gives exactly 0.98. The more classes
# there are, the less each vote counts. Report the worst class as well.
#
# </details>
#
# Practise in [exercise set 12](../exercises/12_many_classes.ipynb). Then go on to
# [lesson 13](13_capstone_audit.ipynb), where you audit a colleague's claim from start to finish.
