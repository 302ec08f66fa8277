# %% [markdown] given=["93.23%", "35"]
# # 01 · The accuracy trap
#
# **A colleague has built a model that detects an illness. It is right 93.23% of the time. Is that
# good?**
#
# It sounds good. But that number fits a model that saves lives, and it also fits a model that does
# nothing at all. You will learn to
#
# - put a *baseline* beside every result;
# - see why a useful model can lose, on accuracy, to one line of code;
# - count what accuracy hides: the ill patients who are found, and those who are missed.
#
# The lesson takes about 35 minutes. The colleague comes from the article
# [Building and Evaluating Classification ML Models](https://towardsdatascience.com/building-and-evaluating-classification-ml-models-9c3f45038ef4).
# The cancer example comes from the lecture "Error metrics for skewed classes", in Stanford's public
# Machine Learning course.

# %%
import numpy as np

from course_lib import LogisticClassifier, split
from course_lib.datasets import load, simulate_patients
from course_lib.display import BASELINE, NEGATIVE, POSITIVE, explore, new_plot, show, slider, table

# %% [markdown] given=["100"]
# ## A model in one line
#
# Here are 100 of your colleague's patients. Each patient is one row of data, with one label. The
# rare class, the one that we are looking for, is called **positive** and has the label 1. The
# common class is called **negative** and has the label 0. So in this course "positive" is bad news:
# it means ill.

# %%
labels = np.random.default_rng(0).permutation([1] * 6 + [0] * 94)
print(labels.reshape(5, 20))
print(f"share that is positive: {labels.mean():.0%}")

# %% [markdown]
# The share of rows that are positive is the **prevalence**. Here it is 6%.
#
# A number by which we judge a model is a **metric**. Your colleague's metric is **accuracy**: the
# share of rows that get the right answer. The rest is the *error rate*.
#
# **Predict.** The model below does not even look at the patients. It tells everyone that they are
# healthy. What is its accuracy?


# %%
def always_zero(y):
    return np.zeros(len(y), dtype=int)


print(f"accuracy: {np.mean(always_zero(labels) == labels):.2%}")

# %% [markdown]
# It scores 94%, which beats your colleague. We call this model the **always-zero rule**. It is
# right about every negative and wrong about every positive, so its error rate is the prevalence.
#
# The always-zero rule is our first **baseline**: a model so simple that any real model must beat
# it. The article advises you to set such a benchmark before you try to improve anything. It also
# asks three questions about any result:
#
# 1. How large is each class?
# 2. What did training try to improve? [Lesson 05](05_weighted_loss.ipynb) looks at that.
# 3. Does the metric measure what we care about?
#
# The first question has just made 93.23% look poor. But do not throw your colleague's model away
# yet. We still have the third question.
#
# ## A trained model loses too
#
# The lecture imagines a cancer that 0.5% of patients have, and a logistic regression with an error
# rate of 1%. Let us build that model. We simulate patients who each have two blood values. These
# are the **features**: the columns that the model may look at. `separation` sets how different the
# ill patients' values are from the healthy patients' values.

# %%
patients = simulate_patients(400_000, prevalence=0.005, separation=3.3)
patients

# %% [markdown]
# The model learns from half of the patients, the **training set**. We judge it on the other half,
# the **test set**, which it has never seen. `split` chooses the rows for each half;
# [lesson 03](03_splitting_data.ipynb) shows how. `LogisticClassifier` is the course's logistic
# regression, and you use it like any scikit-learn model.


# %%
def train_and_score(patients):
    parts = split(patients.y, test=0.5, validation=0)
    model = LogisticClassifier().fit(patients.X[parts.train], patients.y[parts.train])
    return patients.y[parts.test], model.predict_proba(patients.X[parts.test])[:, 1]


truth, scores = train_and_score(patients)
print("three healthy patients:", ", ".join(f"{s:.4f}" for s in scores[truth == 0][:3]))
print("three ill patients:    ", ", ".join(f"{s:.4f}" for s in scores[truth == 1][:3]))

# %% [markdown] given=["20"]
# The model does not answer yes or no. It gives each patient a **score**, and a higher score means
# "more likely ill". This model's score is a probability.
#
# Somebody must turn the score into a decision. To **flag** a patient is to predict that they are
# positive. We flag everyone whose score is at or above a **threshold**. The usual threshold is 0.5,
# but our doctors do not want to send anyone home with a cancer risk of 1 in 20. So we use 0.05.

# %%
flagged = scores >= 0.05
print(f"error rate, trained model: {np.mean(flagged != truth):.2%}")
print(f"error rate, always zero:   {np.mean(always_zero(truth) != truth):.2%}")

# %% [markdown]
# The trained model errs on 1% of the patients, and the always-zero rule on 0.5%. Our model makes
# *twice* as many mistakes as one line of code. Is it useless?
#
# ## Two kinds of mistake
#
# Accuracy adds up two things that are very different for a patient. Let us keep them apart.
#
# - An ill patient who is flagged is **found**.
# - An ill patient who is not flagged is a **miss**. They go home with cancer.
# - A healthy patient who is flagged is a **false alarm**. They get a fright and a second test.
#
# The share of ill patients who are found is the **recall**.


# %%
def report(y, flagged):
    found = np.sum((y == 1) & (flagged == 1))
    return {
        "found": found,
        "misses": np.sum((y == 1) & (flagged == 0)),
        "false alarms": np.sum((y == 0) & (flagged == 1)),
        "accuracy": np.mean(y == flagged),
        "recall": found / np.sum(y == 1),
    }


# %%
table(
    {
        "always zero": report(truth, always_zero(truth)),
        "trained, threshold 0.05": report(truth, scores >= 0.05),
        "trained, threshold 0.5": report(truth, scores >= 0.5),
    }
)

# %% [markdown]
# The always-zero rule has a recall of 0. Our model finds 848 cancers, at the price of 1,839 false
# alarms. If you were a patient, you would choose the model with the *lower* accuracy.
#
# It is the low threshold that makes the model flag so many. At 0.5 the same model has the best
# accuracy in the table, and it sends far more patients home with cancer.
#
# The counts show exactly when a model loses. Start from the always-zero rule, and flag patients
# one by one. Each patient found removes one mistake, and each false alarm adds one. So **a model
# beats the always-zero rule on accuracy only if it has more patients found than false alarms.**
# Accuracy treats one cancer found and one needless second test as an even trade.
#
# That contest gets harder as the illness gets rarer. Take a fixed blood test that flags 90% of ill
# people and 5% of healthy people, and use it in towns with different prevalences.

# %%
prevalences = np.linspace(0, 0.2, 201)
test_accuracy = 0.9 * prevalences + (1 - 0.05) * (1 - prevalences)
crossing = prevalences[np.argmax(test_accuracy > 1 - prevalences)]
print(f"the blood test first wins at a prevalence of {crossing:.1%}")

ax = new_plot("prevalence (%)", "accuracy (%)", xlim=(0, 20), ylim=(78, 101))
ax.plot(100 * prevalences, 100 * test_accuracy, color="C2", label="the blood test")
ax.plot(100 * prevalences, 100 * (1 - prevalences), "--", color=BASELINE, label="always zero")
ax.axvspan(0, 100 * crossing, color=BASELINE, alpha=0.1, label="doing nothing wins")
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
show(ax, alt="The blood test's accuracy is almost flat. The always-zero line rises above it.")

# %% [markdown]
# The blood test is the same in every town, and its recall is always 90%. Yet below a prevalence of
# 5.3%, accuracy says that you should do nothing. A small share of the many healthy people is more
# than a large share of the few ill people.
#
# <!-- generated: library metrics.accuracy metrics.recall -->
#
# <details><summary>The library's own lines</summary>
#
# `accuracy`, in `course_lib/metrics.py`:
#
# ```python
# return ratio(self.tp + self.tn, self.tp + self.fp + self.fn + self.tn)
# ```
#
# `recall`, in `course_lib/metrics.py`:
#
# ```python
# return ratio(self.tp, self.tp + self.fn)
# ```
#
# </details>
#
# <!-- end -->
#
# ## A trap: the accuracy went up
#
# The lecture tells a second story. You change something, and accuracy rises from 99.2% to 99.5%.
# Should you celebrate?
#
# We simulate a clinic's present laboratory, and two new laboratories whose blood values are of a
# different quality. The training and the threshold are the same for all three.

# %%
laboratories = {"always zero": report(truth, always_zero(truth))}
for name, separation in [("present", 3.55), ("new A", 4.0), ("new B", 0.7)]:
    y, risk = train_and_score(simulate_patients(400_000, prevalence=0.005, separation=separation))
    laboratories[name] = report(y, risk >= 0.05)
for name in ["present", "new A", "new B"]:
    print(f"{name:<8} accuracy {laboratories[name]['accuracy']:.1%}")

# %% [markdown]
# **Predict.** Both new laboratories give the same rise. One of them is a disaster. What will its
# counts look like?

# %%
ax = new_plot("patients", "model", xlim=(0, 2700), height=3)
left = np.zeros(len(laboratories))
looks = {"found": (POSITIVE, ""), "misses": ("white", "//"), "false alarms": (NEGATIVE, "..")}
for kind, (colour, hatch) in looks.items():
    counts = [row[kind] for row in laboratories.values()]
    ax.barh(list(laboratories), counts, left=left, fc=colour, ec="black", hatch=hatch, label=kind)
    left += counts
ax.invert_yaxis()
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
show(ax, alt="Bars of counts. New A finds most ill patients. New B misses them, like always zero.")

# %%
table(laboratories)

# %% [markdown] given=["2017", "2018"]
# Laboratory A is real progress: it finds 925 patients in place of 881, with fewer false alarms.
# Laboratory B's blood values say almost nothing about cancer. So hardly any score reaches the
# threshold, and the model slides into the always-zero rule. It has 999 misses.
#
# Accuracy gave both the same reward. **When accuracy moves towards the baseline, look at recall.**
#
# ## Real patients
#
# Perhaps this only happens in a simulation? Our real data comes from NHANES 2017-2018, a health
# survey by the US National Center for Health Statistics. We take the adults who were never told
# that they have diabetes. A positive is someone whose blood test was in the diabetic range anyway.
# Can we find them from routine facts, without that blood test?

# %%
data = load("diabetes")
print(data)
data.X.head()

# %% [markdown]
# `data.X` holds the features and `data.y` the labels. Every data set in this course also has a
# card, `data.card`, with its source, terms, columns and flaws. Read the card before you trust the
# data. Here is its last part.

# %%
print(data.card.partition("## Known flaws")[2].strip())

# %% [markdown]
# So the data is good for learning, but nothing here is clinical advice. Two things stand between
# it and a model: some values are missing, and the columns have very different sizes. A scikit-learn
# *pipeline* joins three steps into one model:
#
# 1. `SimpleImputer` fills each gap with the middle value of its column.
# 2. `StandardScaler` gives every column the same centre and spread.
# 3. The classifier learns from the result.
#
# All three learn from the training set only. Later lessons use the same three steps.

# %%
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

parts = split(data.y, test=0.3, validation=0)
X_train, y_train = data.X.iloc[parts.train], data.y[parts.train]
X_test, y_test = data.X.iloc[parts.test], data.y[parts.test]
model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), LogisticClassifier())
model.fit(X_train, y_train)
print(f"accuracy: {model.score(X_test, y_test):.1%}")

# %% [markdown]
# An accuracy of 95.5%, at the first try! You know what to do now: put the baseline beside it, and
# count. `model.predict` uses the threshold 0.5, so we also try a lower one.

# %%
risks = model.predict_proba(X_test)[:, 1]
answers = {
    "always zero": always_zero(y_test),
    "trained, threshold 0.5": model.predict(X_test),
    "trained, threshold 0.1": risks >= 0.1,
}
table({name: report(y_test, answer) for name, answer in answers.items()})

# %% [markdown]
# At 0.5, the trained model finds none of the 57 ill patients. It *is* the always-zero rule, with
# more code. At 0.1 it finds 18, and its accuracy falls to 87.8%. As soon as it starts to help, it
# loses.
#
# Each mark below is one patient in the test set. Lower the threshold step by step. Can you find a
# threshold at which the model beats the always-zero rule? What is the accuracy when you have found
# half of the ill patients?


# %%
def move_threshold(ax, threshold):
    ax.axvline(threshold, color="black")
    ax.axvspan(threshold, 0.6, color=BASELINE, alpha=0.15)
    ax.text(threshold + 0.005, 1.45, "flagged →")
    now = report(y_test, risks >= threshold)
    return (
        f"found {now['found']}   misses {now['misses']}   false alarms {now['false alarms']}\n"
        f"recall {now['recall']:.0%}   accuracy {now['accuracy']:.1%}"
        f"   (always zero: {1 - y_test.mean():.1%})"
    )


# %%
ax = new_plot("score", "truth", xlim=(-0.01, 0.6), ylim=(-0.5, 1.65))
heights = y_test + np.random.default_rng(0).uniform(-0.35, 0.35, len(y_test))
ax.scatter(risks[y_test == 0], heights[y_test == 0], s=6, color=NEGATIVE)
ax.scatter(risks[y_test == 1], heights[y_test == 1], marker="x", color=POSITIVE)
ax.set_yticks([0, 1], ["healthy", "ill"])
explore(
    ax,
    move_threshold,
    alt="The scores of healthy and ill patients, with a threshold. The ill tend to score higher, "
    "but the healthy outnumber them along the scale.",
    threshold=slider(np.arange(51) / 100, start=0.2),
)

# %% [markdown]
# The crosses lie further to the right than the dots, so the model *has* learned something. But
# there are so many more dots that each new cross comes with several of them. Let us try every
# possible threshold, and compare the scores of the two classes.

# %%
best = max(np.mean((risks >= threshold) == y_test) for threshold in [*risks, np.inf])
print(f"best accuracy at any threshold: {best:.1%}   always zero: {1 - y_test.mean():.1%}")
print(f"mean score of the ill:     {risks[y_test == 1].mean():.3f}")
print(f"mean score of the healthy: {risks[y_test == 0].mean():.3f}")

# %% [markdown]
# The ill score about twice as high as the healthy, and accuracy gives the model no credit for it at
# any threshold. With another split, a lucky threshold may win by a patient or two.
#
# So, is your colleague's 93.23% good? **You cannot tell.** It is below the baseline of 94%, but so
# were the most useful models in this lesson. Ask how many ill patients the model finds, and how
# many false alarms it raises.
#
# ## Takeaways
#
# - The always-zero rule has an accuracy of 1 − prevalence. Put it beside every result.
# - Accuracy counts a miss and a false alarm as equally bad. With a rare class, they seldom are.
# - A model gives scores, and the threshold decides who is flagged. The usual 0.5 may flag nobody.
# - Report the counts: found, misses and false alarms.
#
# ## Test yourself

# %% [markdown] given=["1,000", "99.8%", "99.9%", "10,000", "200", "150", "400", "250", "50", "450"]
# **1.** One payment in 1,000 is a fraud. A company sells a fraud detector with 99.8% accuracy. What
# do you know about the detector?
#
# <details><summary>Answer</summary>
#
# Very little. The always-zero rule scores 99.9%, so the detector has more false alarms than frauds
# found. It might find every fraud, or none. Ask for the counts.
#
# </details>
#
# **2.** Among 10,000 patients, 200 are ill. A model finds 150 of them and raises 400 false alarms.
# Does it make more or fewer mistakes than the always-zero rule?
#
# <details><summary>Answer</summary>
#
# It makes 250 more. It has 50 misses and 400 false alarms, which is 450 mistakes, against 200. It
# may still be the model that the patients need.
#
# </details>
#
# **3.** Accuracy can be fooled, so a colleague decides to judge models by recall alone. Which
# one-line model wins now?
#
# <details><summary>Answer</summary>
#
# The model that flags everyone. It misses nobody, so its recall is 1. We need a second metric that
# notices false alarms.
#
# </details>
#
# Practise in [exercise set 01](../exercises/01_accuracy_trap.ipynb). Then go on to
# [lesson 02](02_precision_recall.ipynb), which finds that second metric.
