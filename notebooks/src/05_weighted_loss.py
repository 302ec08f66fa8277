# %% [markdown] given=["40"]
# # 05 · Weighted loss
#
# **Why does training neglect the rare class, and can we make it care?**
#
# So far we have judged models after they were trained. Now we look at the number that training
# itself tries to make small: the *loss*. You will learn to
#
# - compute the cross-entropy loss, and add it up for each class;
# - choose weights that give both classes an equal say;
# - tell what those weights change in a trained model, and what they cost.
#
# The lesson takes about 40 minutes. Its first experiment comes from the article
# [Building and Evaluating Classification ML Models](https://towardsdatascience.com/building-and-evaluating-classification-ml-models-9c3f45038ef4).

# %%
import numpy as np

from course_lib import LogisticClassifier, class_weights, confusion, loss_by_class, split
from course_lib.datasets import article_simulation, load
from course_lib.display import (
    BASELINE,
    NEGATIVE,
    POSITIVE,
    explore,
    new_plot,
    scorecard,
    show,
    slider,
    table,
)

# %% [markdown]
# ## The price of one prediction
#
# A model gives each patient a probability $p$ of being ill. Then the truth arrives, and the model
# pays for how surprised it is:
#
# - a positive (ill) patient costs $-\log(p)$;
# - a negative (healthy) patient costs $-\log(1 - p)$.
#
# This price is the **cross-entropy**, also called log loss. Here is what one ill patient costs.

# %%
for said in [0.9, 0.5, 0.1, 0.01]:
    print(f"the model said {said:<4}  it pays {-np.log(said):.2f}")

# %% [markdown]
# A good guess costs 0.11, and a confident mistake costs 4.61. Training adds up these prices over
# all rows, and adjusts the model to lower the sum. Every row has one vote. So what happens when
# most rows belong to one class?
#
# ## 25 against 75
#
# The article imitates a model that has not learned anything yet. It takes 100 patients and gives
# each a random probability. These are the article's own numbers.

# %%
y, p = article_simulation()
print(f"{len(y)} patients: {np.sum(y == 1)} positive, {np.sum(y == 0)} negative")
print("the first probabilities:", p[:8])

# %% [markdown]
# **Predict.** The probabilities are random, so the model is equally bad at both classes. How much
# of the total loss will come from the negatives: about a quarter, a half, or three quarters?
#
# The article adds a tiny number inside each logarithm, because $\log(0)$ is minus infinity.

# %%
tiny = 1e-7
positive_loss = np.sum(-np.log(p[y == 1] + tiny))
negative_loss = np.sum(-np.log(1 - p[y == 0] + tiny))
print(f"positives: {positive_loss:.2f}   negatives: {negative_loss:.2f}")
print(f"the negatives' share: {negative_loss / (positive_loss + negative_loss):.0%}")

# %% [markdown]
# The positives pay 29.08 and the negatives 83.96, which is 74% of the total. The negatives are not
# harder to predict. There are only more of them. The quickest way to lower this loss is to lower
# every probability, and that is the first step towards the always-zero rule.
#
# The article's remedy is to multiply each class's loss by the **other** class's share of the rows.
# The small class gets the large weight.

# %%
positive_weight, negative_weight = np.mean(y == 0), np.mean(y == 1)
print(f"positives: {positive_weight} x {positive_loss:.2f} = {positive_weight * positive_loss:.2f}")
print(f"negatives: {negative_weight} x {negative_loss:.2f} = {negative_weight * negative_loss:.2f}")

# %% [markdown]
# Now it is 21.81 against 20.99. `course_lib` does the same in one line.

# %%
loss_by_class(y, p, weights=class_weights(y))

# %% [markdown]
# scikit-learn reports the mean loss of a row. Given the same weights, it should agree with us.

# %%
from sklearn.metrics import log_loss

row_weights = np.where(y == 1, positive_weight, negative_weight)
total = log_loss(y, p, sample_weight=row_weights, normalize=False)
print(f"scikit-learn: total {total:.2f}, mean {total / len(y):.2f}")

# %% [markdown]
# <!-- generated: library losses.class_weights losses.loss_by_class -->
#
# <details><summary>The library's own lines</summary>
#
# `class_weights`, in `course_lib/losses.py`:
#
# ```python
# (truth,) = positive_flags(positive, y_true=y_true)
# if truth.all() or not truth.any():
#     raise ValueError("y_true holds one class only. Weights need rows of both classes.")
# return ClassWeights(positive=float(np.mean(~truth)), negative=float(np.mean(truth)))
# ```
#
# `loss_by_class`, in `course_lib/losses.py`:
#
# ```python
# truth, p = truth_and_probabilities(y_true, probabilities, positive)
# weights, eps = checked_weights(weights), in_range(eps, "eps", 0, 0.5)
# given_to_truth = np.where(truth, p, 1 - p)
# with np.errstate(divide="ignore"):  # With eps=0, a sure mistake rightly costs infinity.
#     losses = -np.log(np.maximum(given_to_truth, eps))
# # A weight of 0 leaves a class out, even when its loss is infinite.
# on_positives = weights.positive * float(losses[truth].sum()) if weights.positive else 0.0
# on_negatives = weights.negative * float(losses[~truth].sum()) if weights.negative else 0.0
# mean = (on_positives + on_negatives) / len(truth)
# return ClassLoss(positive=on_positives, negative=on_negatives, mean=mean)
# ```
#
# </details>
#
# <!-- end -->
#
# ## Was that luck?
#
# Two sums as close as 21.81 and 20.99 make the weights look exact. But they come from one random
# draw. Let us repeat the article's recipe many times: random probabilities, rounded to two places.
# Each row of `draws` is one whole experiment.

# %%
draws = np.random.default_rng(0).random((200_000, 100)).round(2)
positive_sums = -np.log(draws[:, y == 1] + tiny).sum(axis=1)
negative_sums = -np.log(1 - draws[:, y == 0] + tiny).sum(axis=1)
ratios = (positive_weight * positive_sums) / (negative_weight * negative_sums)

# %%
article_ratio = (positive_weight * positive_loss) / (negative_weight * negative_loss)
low, high = np.percentile(ratios, [2.5, 97.5])
as_close = np.mean(np.abs(ratios - 1) <= abs(article_ratio - 1))
print(f"the article's ratio: {article_ratio:.2f}")
print(f"the middle 95% of {len(ratios):,} reruns: {low:.2f} to {high:.2f}")
print(f"reruns at least as close to 1 as the article: {as_close:.0%}")

# %%
ax = new_plot("the positives' loss divided by the negatives' loss", "reruns", xlim=(0, 2.5))
bins = np.linspace(0, 2.5, 101)
ax.hist(positive_sums / negative_sums, bins, color=BASELINE, alpha=0.5, label="without weights")
ax.hist(ratios, bins, color="C2", alpha=0.8, label="with weights")
ax.axvline(article_ratio, color="black", linestyle="--", label="the article's draw, with weights")
ax.legend()
show(
    ax,
    alt="Two histograms of the loss ratio. Without weights it lies near one third. With weights "
    f"it lies around one, but spreads from about {low:.2f} to {high:.2f}.",
)

# %% [markdown]
# The weights move the whole pile to 1, so they are right *on average*. A single draw often lands
# far from it: the middle 95% runs from 0.57 to 1.82, and only 11% of reruns come as close as the
# article did.
#
# The long tail on the right has a cause that you can see in the two most extreme cases.

# %%
print(f"a positive whose probability was rounded to 0: {-np.log(0 + tiny):.1f}")
print(f"a positive whose probability is exactly 1:     {-np.log(1 + tiny):.7f}")

# %% [markdown]
# One rounded zero costs 16.1, more than half of what all 25 positives paid in the article. That
# price comes from our choice of `tiny`, not from the data. Adding `tiny` also makes a perfect
# prediction cost slightly *less* than nothing. For that reason `loss_by_class` adds nothing. It
# only raises a probability that is below `tiny`.
#
# Without rounding, a random guess costs 1 on average. So the sums that we should expect are simply
# the sizes of the classes.

# %%
unrounded = np.random.default_rng(0).random((20_000, 100))
mean_price = -np.log(unrounded).mean()
for name, rows, weight in [("positives", 25, positive_weight), ("negatives", 75, negative_weight)]:
    expected = rows * round(mean_price, 2)
    print(f"{name}: {rows} x {mean_price:.2f} = {expected:.0f}, weighted {weight * expected:.2f}")

# %% [markdown]
# With weights, both classes expect 18.75. That equality is the real reason for the recipe.
#
# ## What does the loss ask for?
#
# Random guesses are only where training starts. Take the simplest model that can learn: it ignores
# the patient, and gives everyone the same probability.
#
# **Predict.** For our 25 positives and 75 negatives, which constant has the lowest loss?

# %%
constants = np.linspace(0.01, 0.99, 99)
totals = [len(y) * loss_by_class(y, np.full(len(y), constant)).mean for constant in constants]
best = constants[np.argmin(totals)]
print(f"best constant: {best:.2f}")
print(loss_by_class(y, np.full(len(y), best)))

# %% [markdown]
# The best constant is 0.25, the prevalence. That is an honest answer: a quarter of these patients
# are ill. Notice also that the positives now pay *more* than the negatives, 34.66 against 21.58.
# A class's loss follows its size only while the model knows nothing.
#
# Now give the positives more weight, and watch the lowest point. Try to put it at 0.5. Then lower
# the number of positives, and try again.


# %%
def move_weight(ax, positive_counts_as, positives):
    on_positives = -positive_counts_as * positives * np.log(constants)
    on_negatives = -(100 - positives) * np.log(1 - constants)
    votes = positive_counts_as * positives + 100 - positives
    lowest = constants[np.argmin(on_positives + on_negatives)]
    ax.plot(constants, on_positives / votes, "--", color=POSITIVE)
    ax.plot(constants, on_negatives / votes, ":", color=NEGATIVE)
    ax.plot(constants, (on_positives + on_negatives) / votes, color="black")
    ax.plot(lowest, np.min(on_positives + on_negatives) / votes, "o", color="black", markersize=9)
    return (
        f"positives: {positives} x {positive_counts_as} = {positives * positive_counts_as} votes"
        f"   negatives: {100 - positives} votes\nbest constant: {lowest:.2f}"
    )


# %%
ax = new_plot("the probability given to everyone", "loss per vote", xlim=(0, 1), ylim=(0, 2))
ax.plot([], "--", color=POSITIVE, label="from positives")
ax.plot([], ":", color=NEGATIVE, label="from negatives")
ax.plot([], color="black", label="total")
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
explore(
    ax,
    move_weight,
    alt="The loss of a constant prediction. The total has one lowest point, which moves to the "
    "right as the positives get more weight.",
    positive_counts_as=slider([1, 2, 3, 4, 6, 9, 13, 19, 30, 49]),
    positives=slider([2, 5, 10, 25, 50], start=25),
)

# %% [markdown]
# With 25 positives, the lowest point reaches 0.5 when one positive counts as three negatives. That
# is the ratio of the article's weights. The rule is always the same: the best constant is the
# positives' share *of the votes*. **Weights make the model act as if the disease were common.**
#
# ## Training with and without weights
#
# The real patients are the adults from the NHANES health survey. We look for diabetes that no
# doctor has found yet.

# %%
data = load("diabetes")
parts = split(data.y, test=0.3, validation=0)
X_train, y_train = data.X.iloc[parts.train], data.y[parts.train]
X_test, y_test = data.X.iloc[parts.test], data.y[parts.test]
weights = class_weights(y_train)
weights

# %% [markdown]
# The weights come from the training labels only. We fit the same logistic regression twice.
# `penalty=0` makes it minimise the loss and nothing else.

# %%
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def fit_and_predict(classifier):
    model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), classifier)
    return model.fit(X_train, y_train).predict_proba(X_test)[:, 1]


plain = fit_and_predict(LogisticClassifier(penalty=0))
weighted = fit_and_predict(LogisticClassifier(penalty=0, weights=weights))

# %%
results = {
    "always zero": confusion(y_test, np.zeros_like(y_test)),
    "plain, threshold 0.5": confusion(y_test, plain >= 0.5),
    "weighted, threshold 0.5": confusion(y_test, weighted >= 0.5),
}
scorecard(results)

# %% [markdown]
# The plain model is the always-zero rule in disguise. The weighted model finds 44 of the ill
# patients and misses 13, at the price of 410 false alarms.
#
# It is tempting to say that the weighted model has *learned more* about diabetes. Before you say
# so, compare the two models patient by patient.

# %%
prevalence = y_train.mean()
ax = new_plot("the plain model's probability", "the weighted model's probability", ylim=(0, 1))
ax.scatter(plain[y_test == 0], weighted[y_test == 0], s=8, color=NEGATIVE, label="healthy")
ax.scatter(plain[y_test == 1], weighted[y_test == 1], marker="x", color=POSITIVE, label="ill")
ax.axhline(0.5, color=BASELINE, linestyle="--", linewidth=1, label="weighted model flags above")
ax.axvline(prevalence, color=BASELINE, linestyle=":", label="the prevalence")
ax.legend(loc="lower right")
show(
    ax,
    alt="Each patient's weighted probability against the plain one. The points lie on one rising "
    "curve, which passes one half where the plain probability equals the prevalence.",
)

# %% [markdown]
# The patients lie along one rising curve. Both models put them in nearly the same order, and the
# weighted model only says larger numbers. It reaches 0.5 where the plain model reaches the
# prevalence. So we should get the same result from the plain model with a lower threshold.

# %%
results[f"plain, threshold {prevalence:.3f}"] = confusion(y_test, plain >= prevalence)
scorecard(results)

# %% [markdown]
# The plain model now finds 45, with 398 false alarms. It knew as much all along. What was wrong
# was the threshold of 0.5. The weights, meanwhile, have done some damage.

# %%
print(f"patients who are ill:              {y_test.mean():.1%}")
print(f"mean probability, plain model:     {plain.mean():.1%}")
print(f"mean probability, weighted model:  {weighted.mean():.1%}")

# %% [markdown]
# The weighted model tells the average patient that their risk is 39.7%, where 4.5% are ill. Its
# output can still rank patients, but it is no longer a probability that you could tell them.
# [Lesson 09](09_calibration.ipynb) repeats this over many splits, and shows how to undo it.
#
# ## A trap: the same weights, a different model
#
# scikit-learn's `class_weight="balanced"` gives each class the weight
# $\text{rows} / (2 \times \text{rows in the class})$. Compare these with the article's weights.

# %%
balanced = len(y_train) / (2 * np.bincount(y_train))
print(f"positive: {balanced[1]:6.3f} = {balanced[1] / weights.positive:.1f} x the article's weight")
print(f"negative: {balanced[0]:6.3f} = {balanced[0] / weights.negative:.1f} x the article's weight")

# %% [markdown]
# Both are 11.6 times larger. Multiplying a whole loss by a constant does not move its lowest point,
# so the fit should be the same. But most models add a **penalty** for large coefficients to the
# loss; scikit-learn does so unless you turn it off. The penalty is not multiplied.

# %%
gaps = {}
for penalty in [0, 1, 100]:
    article = fit_and_predict(LogisticClassifier(penalty=penalty, weights=weights))
    rescaled = fit_and_predict(LogisticClassifier(penalty=penalty, weights="balanced"))
    gaps[f"penalty {penalty}"] = {"largest gap in a probability": np.abs(article - rescaled).max()}
table(gaps)

# %% [markdown]
# Without a penalty, the two fits are the same. With one, the smaller weights make the penalty 11.6
# times stronger by comparison, and the models differ. When you change the weights, tune the penalty
# again.
#
# ## Takeaways
#
# - Every row has one vote in the loss, so at the start of training the large class pulls hardest.
# - Weighting each class by the other's share makes the two sums equal on average, not in each draw.
# - In a logistic regression, weights do nearly the same as a lower threshold.
# - A weighted model's probabilities are too high. Do not report them as risks.
#
# ## Test yourself

# %% [markdown] given=["1,000", "20", "0.98", "0.02", "980", "19.6", "0.6", "60%", "3%"]
# **1.** A training set has 1,000 rows, and 20 are positive. Which weights does the article's recipe
# give?
#
# <details><summary>Answer</summary>
#
# 0.98 for a positive and 0.02 for a negative. Each class then has the same total weight:
# 20 × 0.98 = 980 × 0.02 = 19.6.
#
# </details>
#
# **2.** A model trained with those weights gives a patient 0.6. Is the patient's risk 60%?
#
# <details><summary>Answer</summary>
#
# No. The model acts as if half of all patients were ill, so 0.5 stands for an average patient,
# whose risk is 0.02. A patient at 0.6 is only a little above average: the risk is about 3%.
#
# </details>
#
# **3.** A colleague adds class weights, and recall rises from 0 to 0.6. They conclude that the
# model has become better at telling ill from healthy. What would you check?
#
# <details><summary>Answer</summary>
#
# Lower the old model's threshold until it has the same recall, and count the false alarms of both.
# If the counts are about equal, the weights moved the threshold and taught the model nothing.
#
# </details>
#
# Practise in [exercise set 05](../exercises/05_weighted_loss.ipynb). Then go on to
# [lesson 06](06_resampling.ipynb), which changes the data instead of the loss.
