"""The words of the glossary. Each has its names, with | between them, and its meaning."""

from knn_repl.language import Term

# fmt: off
WORDS = [
    (Term("kNN|k-nearest|k nearest|classifier|classification|classify|model"),
     Term("kNN, or k-nearest neighbours, predicts the class of something new. It finds the k "
          "known rows that are most like it, and lets them vote.")),
    (Term("k"),
     Term("k is how many neighbours vote. A small k follows single rows closely, and a large k "
          "gives smoother answers. You choose it; /tune helps.")),
    (Term("neighbour|neighbor|nearest"),
     Term("The neighbours of a query are the k rows at the smallest distance from it. /why lists "
          "them.")),
    (Term("query"),
     Term("A query is the new case that you ask about. It has a value for each feature, and its "
          "class is not known.")),
    (Term("dataset|data"),
     Term("A dataset is a table of examples whose answers are known. /load chooses one, and "
          "/table lets you type one.")),
    (Term("row|line|example"),
     Term("A row is one example in the dataset. Its line is its place in the file: row 17 uses "
          "the row on line 17 as a query.")),
    (Term("feature|column|attribute"),
     Term("A feature is a column that describes each row. Distances are measured with the "
          "features. /features chooses them.")),
    (Term("class|category"),
     Term("A class is one of the possible answers. Every row of the dataset belongs "
          "to one class.")),
    (Term("label"),
     Term("The label is the column that holds each row's class. kNN predicts it, so it is never a "
          "feature.")),
    (Term("distance"),
     Term("A distance is one number that says how different two rows are. It is 0 for equal rows. "
          "/distances shows the working.")),
    (Term("gap|difference"),
     Term("A gap is the difference between two rows in one feature, after scaling and weighting. "
          "For words it is 0 if they are the same, and 1 if not.")),
    (Term("rank|place"),
     Term("A row's rank is its place in the order of distance. The nearest row has rank 1, and "
          "equally far rows have the same rank.")),
    (Term("metric"),
     Term("The metric is the rule that combines the gaps into one distance. /set metric changes "
          "it.")),
    (Term("Euclidean|euclid"),
     Term("The Euclidean distance is the straight line. Square each gap, add the squares, and "
          "take the square root. Gaps of 3 and 4 give 5.")),
    (Term("Manhattan"),
     Term("The Manhattan distance is the sum of the gaps. Gaps of 3 and 4 give 7.")),
    (Term("Chebyshev"),
     Term("The Chebyshev distance is the largest gap. Gaps of 3 and 4 give 4.")),
    (Term("Minkowski"),
     Term("The Minkowski distance is (sum of gap^p)^(1/p). With p=1 it is Manhattan, and with p=2 "
          "it is Euclidean.")),
    (Term("Hamming"),
     Term("The Hamming distance counts the features in which two rows differ, however much they "
          "differ.")),
    (Term("cosine|cos|dot product|length"),
     Term("The cosine distance is 1 - cos, and it compares direction, not size. For the rows "
          "(3, 4) and (1, 0), the dot product is 3 x 1 + 4 x 0 = 3. Their lengths are "
          "sqrt(3^2 + 4^2) = 5 and 1. So cos = 3 / (5 x 1) = 0.6, and the distance is 0.4.")),
    (Term("scaling|scale|scaled|unscaled|normalise|normalize|normalisation|normalization"),
     Term("Scaling brings all features to a similar range. Without it, the feature with the "
          "largest numbers decides the distance alone. /set scale changes it.")),
    (Term("minmax|min-max"),
     Term("Min-max scaling is (value - min) / (max - min). The smallest value of a feature "
          "becomes 0, and the largest becomes 1.")),
    (Term("z-score|zscore|standardise|standardize"),
     Term("A z-score is (value - mean) / deviation. It says how many deviations a value lies "
          "above or below the mean.")),
    (Term("sigmoid"),
     Term("Sigmoid scaling is 1 / (1 + e^-z), where z is the z-score. The result is between 0 and "
          "1, even for an outlier.")),
    (Term("weight"),
     Term("A feature's weight multiplies its gap. With a weight of 10, the gap counts as ten "
          "times as large. /weight changes it.")),
    (Term("vote|voting|uniform|majority"),
     Term("Each neighbour gives one vote to its own class, and the class with most votes wins. "
          "This is called uniform voting.")),
    (Term("weighted vote|weighted voting|weighted|squared"),
     Term("In a weighted vote, nearer neighbours count more. Each gives 1/distance with /set "
          "voting distance, or 1/distance^2 with /set voting squared.")),
    (Term("verdict|prediction|predicted|likely"),
     Term("The verdict, or prediction, is the class with most votes. It is likely, but it is not "
          "certain.")),
    (Term("probability|confidence"),
     Term("A class's share of the votes is a rough probability. 4 votes of 5 suggest 80%, but "
          "even 5 of 5 can be wrong.")),
    (Term("tie|tied"),
     Term("In a tie, two or more classes have the most votes, so there is no verdict. Another k "
          "usually settles it. In a test, a tie between two classes counts as half right if one "
          "is the true class.")),
    (Term("equidistant|equally far|share|edge"),
     Term("Sometimes several rows are equally far, and there are too few places left for them "
          "all. They then share those places: two rows for one place get half a vote each.")),
    (Term("missing value|missing|fill|filled"),
     Term("A missing value is an empty cell. With /set missing fill, it takes the median or the "
          "commonest word of its column. With skip, its row is left out.")),
    (Term("training rows|training|train"),
     Term("The training rows are the rows that the classifier remembers. Only they can be "
          "neighbours.")),
    (Term("test rows|test|testing|unseen"),
     Term("Test rows are hidden from the classifier. It predicts them, and the predictions are "
          "compared with the truth. /evaluate runs a test.")),
    (Term("validation|tuning"),
     Term("Validation is a test that is used to choose k. The best score is a little too high, "
          "because the same rows chose the winner. Keep other rows for a final test.")),
    (Term("cross-validation|cross validation|cv|fold"),
     Term("Cross-validation cuts the rows into equal parts, called folds. Each fold is tested "
          "once, while the other folds are the training rows.")),
    (Term("holdout|shuffle|split"),
     Term("A holdout test hides a random part of the rows and trains on the rest. holdout gives "
          "each class its share; shuffle picks the same rows as scikit-learn.")),
    (Term("leave-one-out|leave one out|loo"),
     Term("Leave-one-out tests each row by itself, with all the other rows as the training rows.")),
    (Term("seed"),
     Term("The seed is a number that fixes the random choices, so that a test gives the same "
          "result again. /set seed changes it.")),
    (Term("accuracy|score"),
     Term("Accuracy is the share of the test rows that were predicted correctly. 45 right of 50 "
          "is 90%.")),
    (Term("error rate|error"),
     Term("The error rate is the share of the test rows that were not predicted correctly: 100% "
          "minus the accuracy.")),
    (Term("baseline"),
     Term("The baseline is the score of always guessing the commonest class, or the mean for a "
          "number. A useful model does better than that.")),
    (Term("interval|confidence interval"),
     Term("Other test rows would give a somewhat different score. The 95% interval is the range "
          "in which the real accuracy probably lies.")),
    (Term("confusion matrix|confusion"),
     Term("A confusion matrix counts the test rows by their true class and their predicted class. "
          "The right ones lie on the diagonal.")),
    (Term("precision|positive predictive value"),
     Term("Precision looks at the rows that were predicted as a class: what share of them really "
          "belong to it? If 8 of 10 such predictions are right, it is 80%.")),
    (Term("recall|sensitivity"),
     Term("Recall looks at the rows that really belong to a class: what share of them were found? "
          "If 8 of 16 such rows are found, it is 50%.")),
    (Term("F1|f-score"),
     Term("F1 is 2 x precision x recall / (precision + recall). It is high only if "
          "both are high.")),
    (Term("balanced accuracy|balanced"),
     Term("Balanced accuracy is the mean of every class's recall. A rare class counts as much as "
          "a common one.")),
    (Term("overfitting|overfit"),
     Term("A model overfits when it follows the accidents of its training rows. It does well on "
          "them and worse on new rows. A k that is too small does this.")),
    (Term("underfitting|underfit"),
     Term("A model underfits when it is too simple to follow the real pattern. A k that is too "
          "large does this.")),
    (Term("boundary|region|decision boundary"),
     Term("A region holds all the queries that get the same verdict. A boundary is the line where "
          "the verdict changes. /plot regions draws them.")),
    (Term("regression|regressor"),
     Term("Regression predicts a number instead of a class. kNN takes the mean of the neighbours' "
          "values. /load with target= starts it.")),
    (Term("target"),
     Term("The target is the column of numbers that regression predicts.")),
    (Term("estimate"),
     Term("An estimate is the number that regression predicts: the mean of the neighbours' "
          "values.")),
    (Term("MAE|mean absolute error"),
     Term("MAE is the mean absolute error: how far the estimates are from the truth, on average. "
          "Lower is better.")),
    (Term("RMSE|root mean squared error"),
     Term("RMSE is the square root of the mean squared error. Large errors count more than in "
          "MAE. Lower is better.")),
    (Term("R2|r²|r^2|r squared"),
     Term("R2 compares the squared errors with those of always guessing the mean. 1 is perfect, "
          "and 0 is no better than that guess.")),
    (Term("extrapolate|extrapolation"),
     Term("To extrapolate is to predict beyond the range of the data. kNN cannot do it, because "
          "an estimate is always a mean of known values.")),
    (Term("mean|average"),
     Term("The mean is the sum of the values, divided by how many there are.")),
    (Term("median|quartile"),
     Term("The median is the middle value when the values are sorted. A quarter of them lie below "
          "the 25% value, and three quarters below the 75% value.")),
    (Term("deviation|standard deviation"),
     Term("The deviation says how far the values usually lie from their mean. It is the square "
          "root of the mean squared difference from the mean.")),
    (Term("outlier"),
     Term("An outlier is a value that lies far from all the others. With min-max scaling, it "
          "presses the other values close together.")),
    (Term("noise|noisy"),
     Term("Noise is variation that says nothing about the class. A feature that is only noise "
          "makes the distances less useful.")),
    (Term("generated"),
     Term("Generated data was made by a program. It looks like real data, but it describes "
          "nothing real.")),
    (Term("header"),
     Term("The header is the line of a file that names the columns. header=yes or header=no says "
          "whether there is one.")),
    (Term("separator|delimiter"),
     Term("The separator is the character between the cells of a file, such as a comma or a tab. "
          "sep= names it.")),
    (Term("encoding|utf-8"),
     Term("The encoding is the way in which a file stores letters. If words look wrong, name "
          "another with encoding=.")),
    (Term("card"),
     Term("A card is a small TOML file beside a table. It gives the table's label, prompts and "
          "starting settings.")),
    (Term("transcript"),
     Term("A transcript is a conversation that was saved with /save. knn-repl --check types it "
          "again and compares the replies.")),
    (Term("skill|mastered|mastery"),
     Term("A skill is one kind of question in /practice. It is mastered after three right answers "
          "in a row without hints.")),
]
# fmt: on
