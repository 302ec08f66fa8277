# %% [markdown] given=["45", "0.75"]
# # 03 · Splitting the data
#
# **Your model has a recall of 0.75 on the test set. What must be true of that test set before you
# believe the number?**
#
# So far, `split` has chosen the test rows for us. Now we do it ourselves, and get it wrong in four
# different ways. You will learn to make a test set that
#
# - shares no row with the training set;
# - keeps the real prevalence;
# - holds enough positives;
# - looks like the data that the model will really meet.
#
# The lesson takes about 45 minutes. It puts to the test the advice on splitting in the article
# [Building and Evaluating Classification ML Models](https://towardsdatascience.com/building-and-evaluating-classification-ml-models-9c3f45038ef4).

# %%
import numpy as np

from course_lib import confusion, interval, split
from course_lib.datasets import load, simulate_patients
from course_lib.display import BASELINE, explore, new_plot, new_plots, show, slider, table

# %% [markdown] given=["70%", "20%", "10%"]
# ## Deal the rows like cards
#
# In lessons 01 and 02 we tried several thresholds on the test set. That was fine for looking
# around. But if you keep the one that scores best, it was partly lucky, and its score promises too
# much. So choices need rows of their own, the **validation set**.
#
# | Part | Its job | Usual share |
# |---|---|---|
# | training set | The model learns from it. | 70% |
# | validation set | You choose between models, settings and thresholds on it. | 20% |
# | test set | You look at it once, at the end, and report the result. | 10% |
#
# The article gives an order. Take the test set first, and put it away, so that nothing you do later
# can change it. Take the validation set next. The rest is for training. Here are 20 row numbers,
# shuffled once and dealt out.

# %%
rng = np.random.default_rng(0)
deck = rng.permutation(20)
print("test:      ", np.sort(deck[:2]))
print("validation:", np.sort(deck[2:6]))
print("training:  ", np.sort(deck[6:]))

# %% [markdown] given=["100", "500"]
# Every row appears exactly once. The article warns against another way: drawing *with replacement*,
# where each row goes back into the deck after it is drawn. That is an easy slip, because
# `rng.choice` does it unless you pass `replace=False`.
#
# **Predict.** From 10,000 rows we draw 1,000 test rows and 7,000 training rows, with replacement.
# How many of the test rows are also training rows: about 10, 100 or 500?

# %%
deck = rng.permutation(10_000)
ways = {
    "dealt": (deck[:1_000], deck[3_000:]),
    "with replacement": (rng.choice(10_000, 1_000), rng.choice(10_000, 7_000)),
}
for name, (test, train) in ways.items():
    print(f"{name}: {np.isin(test, train).sum()} of {len(test):,} test rows are also in training")

# %% [markdown]
# About half of the exam questions were in the homework. To see the harm, take patients whose
# features are pure noise, so that there is nothing to learn. The model simply copies the label of
# the most similar training patient.

# %%
from sklearn.neighbors import KNeighborsClassifier

noise = simulate_patients(10_000, prevalence=0.06, separation=0)
for name, (test, train) in ways.items():
    copier = KNeighborsClassifier(n_neighbors=1).fit(noise.X[train], noise.y[train])
    counts = confusion(noise.y[test], copier.predict(noise.X[test]))
    print(f"{name:<17} precision {counts.precision:.2f}   recall {counts.recall:.2f}")

# %% [markdown]
# The dealt test set tells the truth: the model is guessing, and its precision is near the
# prevalence of 6%. The other test set reports a model that finds about half of the ill patients. It
# has only remembered them.
#
# ## Keep the prevalence
#
# A shuffle is fair on average, but you only shuffle once. Take 1,000 patients, of whom 6% are ill.
# A test set of 100 should get 6 of them. Let us see what 2,000 different shuffles give it.

# %%
y = simulate_patients(1_000, prevalence=0.06).y
shuffled = np.array([rng.permutation(y)[:100].sum() for _ in range(2_000)])
print(f"positives in the test set: from {shuffled.min()} to {shuffled.max()}")
print(f"shuffles that give exactly 6: {np.mean(shuffled == 6):.0%}")

# %% [markdown]
# Most test sets get the wrong prevalence, and some get twice the right one. Accuracy and precision
# both depend on the prevalence, so they would move for a reason that has nothing to do with the
# model.
#
# The cure is to make two decks, one for each class, and to deal the same share from each. Such a
# split is **stratified**.


# %%
def stratified_test_rows(y, share):
    decks = [rng.permutation(np.flatnonzero(y == label)) for label in (0, 1)]
    return np.concatenate([deck[: round(share * len(deck))] for deck in decks])


stratified = np.array([y[stratified_test_rows(y, 0.1)].sum() for _ in range(2_000)])

# %%
axes = new_plots(2, height=2.8)
for ax, (name, held) in zip(
    axes, [("one deck", shuffled), ("stratified", stratified)], strict=True
):
    ax.bar(*np.unique(held, return_counts=True), color="C2")
    ax.set(title=name, xlabel="positives among 100 test rows", ylabel="splits", ylim=(0, 2_100))
    ax.set(xlim=(-1, 17), xticks=range(0, 17, 2))
show(axes, alt="With one deck, the count of positives spreads widely. Stratified, it is always 6.")

# %% [markdown]
# Luck still decides *which* patients are tested, but no longer how many of them are ill. `split`
# does this for all three parts, test set first. In scikit-learn you must ask for it, with
# `train_test_split(..., stratify=y)`.


# %%
def describe(y, parts):
    rows = {"all": y, **{name: y[part] for name, part in vars(parts).items()}}
    return table(
        {k: {"rows": len(v), "positives": v.sum(), "prevalence": v.mean()} for k, v in rows.items()}
    )


describe(y, split(y, test=0.1, validation=0.2))

# %% [markdown] given=["70", "96"]
# The prevalence is 6% in the whole, and 6% in each part. So the validation set is a true rehearsal
# for the test set.
#
# <!-- generated: library splits.split -->
#
# <details><summary>The library's own lines</summary>
#
# `split`, in `course_lib/splits.py`:
#
# ```python
# y, shares = labels(y, "y"), checked_shares(test, validation)
# classes, rng = rows_by_class(y, parts=len(shares) + 1), generator(seed)
# if groups is None and time is None:
#     part = np.full(len(y), TRAIN, dtype=np.int8)
#     for name, share in shares.items():
#         for rows in classes.values():  # Each class is a deck, and deals its own share.
#             deck = rows[part[rows] == TRAIN]
#             count = min(round(share * len(rows)), len(deck) - PARTS_AFTER[name])
#             part[rng.choice(deck, max(1, count), replace=False)] = name
# else:
#     part = kept_together(classes, groups, time, shares, rng)
# train, validate, tested = (np.flatnonzero(part == p) for p in (TRAIN, VALIDATION, TEST))
# parts = Split(train=train, validation=validate, test=tested)
# if groups is not None and time is not None:
#     object.__setattr__(parts, "left_out", np.flatnonzero(part == LEFT_OUT))
# read_only(*vars(parts).values())
# return parts
# ```
#
# </details>
#
# <!-- end -->
#
# ## How large must a test set be?
#
# The article suggests 70/20/10 for data of middling size. With about 10 million rows, it says,
# 96/2/2 is enough. Two per cent sounds very thin, so let us really do it.

# %%
many = np.arange(10_000_000) < 600_000
describe(many, split(many, test=0.02, validation=0.02))

# %% [markdown]
# Each small part has 200,000 rows and 12,000 positives. Is that enough? `interval` can tell us: it
# gives a range that very likely holds the true value of a metric.
# ([Lesson 10](10_confidence_intervals.ipynb) shows how it works.) Suppose that a model finds three
# quarters of the positives in each of four test sets.


# %%
def recall_range(positives):
    found = np.arange(positives) < round(0.75 * positives)
    return interval(np.ones(positives), found, "recall")


plans = {}
for rows, share in [(10_000, 0.1), (10_000, 0.02), (10_000_000, 0.1), (10_000_000, 0.02)]:
    positives = round(rows * share * 0.06)
    r = recall_range(positives)
    plan = {"positives": positives, "low": r.low, "high": r.high, "width": r.high - r.low}
    plans[f"{share:.0%} of {rows:,} rows"] = plan
table(plans)

# %% [markdown]
# The article is right. With 10 million rows, a 2% test set puts recall between 0.742 and 0.758, and
# five times as many rows would add little that you need. With 10,000 rows, the same 2% leaves it
# anywhere from 0.468 to 0.911.
#
# Look at what `recall_range` needed to know. It never asked for the share, or for the number of
# rows. Recall is measured on the positives alone, so **the size of a test set is its count of
# positives.**
#
# Plan a study yourself. With 100,000 rows, which test share makes the range narrower than 0.1? Now
# lower the prevalence to 0.5%, and try again.


# %%
def move_plan(ax, rows, prevalence, test_share):
    positives = round(rows * test_share * prevalence)
    r = recall_range(positives)
    ax.plot([positives, positives], [r.low, r.high], color="black", marker="_", markersize=14)
    ax.plot(positives, r.estimate, "o", color="black")
    return (
        f"test set: {round(rows * test_share):,} rows, {positives:,} positives\n"
        f"recall {r.estimate:.2f}: from {r.low:.2f} to {r.high:.2f}, width {r.high - r.low:.3f}"
    )


# %%
sizes = 4 * np.unique(np.geomspace(1, 10_000, 40).astype(int))
lows, highs = zip(*[(r.low, r.high) for r in map(recall_range, sizes)], strict=True)
ax = new_plot("positives in the test set", "recall", xscale="log", xlim=(3, 4e4), ylim=(0, 1.04))
ax.fill_between(sizes, lows, highs, color=BASELINE, alpha=0.2)
ax.set_xticks([10, 100, 1_000, 10_000], ["10", "100", "1,000", "10,000"])
explore(
    ax,
    move_plan,
    alt="A funnel: the range for recall is wide with few positives, and narrows as they grow.",
    rows=slider([40_000, 100_000, 400_000, 1_000_000], start=100_000),
    prevalence=slider([0.005, 0.01, 0.02, 0.06], start=0.06),
    test_share=slider([0.02, 0.05, 0.1, 0.2, 0.3, 0.5]),
)

# %%
for positives in [30, 300, 3_000]:
    r = recall_range(positives)
    print(f"{positives:>5,} positives: width {r.high - r.low:.2f}")

# %% [markdown]
# A width of 0.1 takes about 300 positives. At a prevalence of 0.5%, even half of the 100,000 rows
# are not enough. And certainty is expensive: ten times the positives make the range only about
# three times narrower.
#
# ## A trap: a test set with nobody to find
#
# A team copies the 2% from the article, and shuffles without stratifying. They have 10,000 rows and
# a prevalence of 0.5%.
#
# **Predict.** How often will their 200 test rows hold no positive at all?

# %%
rare = simulate_patients(10_000, prevalence=0.005).y
held = np.array([rare[rng.choice(10_000, 200, replace=False)].sum() for _ in range(20_000)])
print(f"a quick estimate, 200 healthy patients in a row: {(1 - 0.005) ** 200:.0%}")
print(f"in {len(held):,} real shuffles: {np.mean(held == 0):.0%}")

# %% [markdown]
# More than one time in three. (The quick estimate, 37%, is a little high, because each healthy
# patient who is dealt leaves one fewer in the deck.) On such a test set recall is undefined, and
# the always-zero rule has perfect accuracy.
#
# Stratifying prevents the empty test set, but it cannot create positives. Here is real data from
# the NHANES survey: adults who report that their first cancer was colon cancer.

# %%
colon = load("colon_cancer")
colon_parts = split(colon.y, test=0.1, validation=0.2)
print("if a model finds three quarters:", recall_range(colon.y[colon_parts.test].sum()))
describe(colon.y, colon_parts)

# %% [markdown] given=["90%"]
# A test set of 526 people sounds respectable. It is really a test set of 4. The recall of 0.75 from
# our opening question would mean "somewhere between 0.301 and 0.99". With so few positives, use a
# larger test share or collect more data, and always report the count.
#
# ## The right rows from the wrong world
#
# A split can obey every rule so far, and still mislead. The article tells of a model for
# handwritten digits. It scored about 90% on grey validation images, and then failed on the coloured
# images of its users. We can repeat that with scikit-learn's small digits (from E. Alpaydin and
# C. Kaynak, through the UCI repository). We give each image a random ink and a random paper.

# %%
from sklearn.datasets import load_digits

digits = load_digits()
strokes = digits.images[..., np.newaxis] / 16  # 0 is bare paper, and 1 is full ink.
ink, paper = np.random.default_rng(0).random((2, len(strokes), 1, 1, 3))
grey = strokes * np.ones(3)
coloured = strokes * ink + (1 - strokes) * paper

ax = new_plot("the digit", "the images", height=2.2)
ax.imshow(np.vstack([np.hstack(grey[:10]), np.hstack(coloured[:10])]))
ax.set_xticks(np.arange(10) * 8 + 3.5, digits.target[:10])
ax.set_yticks([3.5, 11.5], ["grey", "coloured"])
ax.grid(False)
show(ax, alt="The ten digits in white on black, and below them the same digits in random colours.")

# %% [markdown]
# There are ten classes of about equal size, so accuracy is a fair metric here, and guessing scores
# about one in ten. We train and validate on grey images. The test images are coloured, like the
# users' images.


# %%
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

parts = split(digits.target)


def train_reader(images, features):
    classifier = LogisticRegression(solver="newton-cg", tol=1e-8)
    model = make_pipeline(FunctionTransformer(features), classifier)
    return model.fit(images[parts.train], digits.target[parts.train])


def accuracy(reader, images, rows):
    return reader.score(images[rows], digits.target[rows])


# %%
def pixels(images):
    return images.reshape(len(images), -1)


first = train_reader(grey, pixels)
print(f"validation, grey: {accuracy(first, grey, parts.validation):.2f}")
print(f"test, coloured:   {accuracy(first, coloured, parts.test):.2f}")

# %% [markdown]
# Accuracy falls from 0.96 to 0.18, and the validation set gave no warning. The model learned that
# bright means ink. That was true in every image that it was trained or validated on.
#
# The mend is to **make the validation set look like the test set**. That does not improve any model
# by itself. It lets you see the problem while you can still act, and see which idea solves it. We
# try two ideas: train on coloured images, or replace each pixel by its contrast with the paper.


# %%
def contrast(images):
    gaps = pixels(np.abs(images - images[:, :1, :1]).sum(axis=-1))  # The corner is bare paper.
    return gaps / gaps.max(axis=1, keepdims=True)


readers = {
    "pixels, trained on grey": first,
    "pixels, trained on coloured": train_reader(coloured, pixels),
    "contrast, trained on grey": train_reader(grey, contrast),
}

# %%
looks = {"grey validation": grey, "coloured validation": coloured}
scores = {
    name: {look: accuracy(reader, images, parts.validation) for look, images in looks.items()}
    for name, reader in readers.items()
}
table(scores, digits=2)

# %% [markdown]
# The grey validation set cannot tell the first model from the last. The coloured one can. It also
# shows that the obvious idea is not enough for this simple model: ink may now be brighter or darker
# than the paper, and a logistic regression on pixels cannot learn both at once.
#
# We choose on the coloured validation set, and then test the winner. (This is our second look at
# the test set. With the right validation set from the start, one look would have been enough.)

# %%
winner = max(scores, key=lambda name: scores[name]["coloured validation"])
print(f"{winner}: test accuracy {accuracy(readers[winner], coloured, parts.test):.2f}")

# %% [markdown]
# This time the validation set kept its promise. For patients, "colour" may be another hospital,
# another machine or another year. Where you can, draw all three parts from the population that the
# model will serve. If such rows are scarce, spend them on the test and validation sets first.
#
# ## Takeaways
#
# - Take the test set first, then the validation set. Never draw with replacement.
# - Stratify, so that every part keeps the real prevalence.
# - Size a test set by its count of positives, not by its share of the rows.
# - The validation set must look like the test set, and both like the data in real use.
#
# ## Test yourself

# %% [markdown] given=["2,000,000", "0.01%", "200", "4", "50%"]
# **1.** You have 2,000,000 payments, and 0.01% are frauds. Is 96/2/2 a good split?
#
# <details><summary>Answer</summary>
#
# No. There are only 200 frauds, so the test set would hold 4. The data has many rows, but for
# measuring recall it is small.
#
# </details>
#
# **2.** To get a "fairer" test set, a colleague drops healthy patients from it at random until 50%
# are ill. What happens to recall, and to precision?
#
# <details><summary>Answer</summary>
#
# Recall stays the same, because the ill patients are the same. Precision rises, because most false
# alarms were dropped. The clinic will never see that precision.
#
# </details>
#
# **3.** You try ten thresholds on the test set, and report the best F1. What is wrong?
#
# <details><summary>Answer</summary>
#
# The test set has become a validation set. The best of ten results is partly luck, and the luck
# will not come again. Choose on the validation set, then test that one choice.
#
# </details>
#
# Practise in [exercise set 03](../exercises/03_splitting_data.ipynb). Then go on to
# [lesson 04](04_leakage.ipynb), where a split follows all these rules and the model can still see
# the answers.
