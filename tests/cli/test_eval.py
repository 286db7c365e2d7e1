import csv

from driver import SOURCE, CommandTest

INVERSE = {"esc128", "kra30a", "kra30b", "ste36c", "tai60a", "tai80a", "tho30", "tho150"}


def best_known():
    with open(SOURCE / "data/qap/best_known.tsv") as table:
        return {row["name"]: int(row["published"]) for row in csv.DictReader(table, delimiter="\t")}


class Eval(CommandTest):
    def test_every_public_solution_evaluates_as_published(self):
        solutions = sorted(self.data("qap").glob("*/*.sln"))
        self.assertGreater(len(solutions), 100)
        for solution in solutions:
            name = solution.stem
            with self.subTest(name):
                found = self.result("eval", solution.with_suffix(".dat"), solution)
                if name == "kra32":
                    self.assertEqual((found["cost"], found["stated_cost"], found["stated"]),
                                     (88700, 88900, "wrong"))
                else:
                    self.assertEqual(found["stated"], "inverse" if name in INVERSE else "correct")

    def test_our_stored_solutions_are_below_the_published_table(self):
        published = best_known()
        solutions = sorted((SOURCE / "data/qap/solutions").glob("*.sln"))
        self.assertTrue(solutions)
        for solution in solutions:
            found = self.result("eval", self.data(f"qap/taie/{solution.stem}.dat"), solution)
            self.assertEqual(found["stated"], "correct")
            self.assertLess(found["cost"], published[solution.stem])

    def test_a_wrong_or_inverse_cost_is_pointed_out(self):
        self.write("q.dat", "3\n0 1 2\n3 0 4\n5 7 0\n0 7 8\n9 0 1\n2 3 0\n")
        for text, cost, remark in [("3 127\n2 3 1\n", 127, ""), ("3 118\n2 3 1\n", 127, "wrong"),
                                   ("3 127\n3 1 2\n", 128, "fits the inverse permutation")]:
            done = self.mapopt("eval", "q.dat", self.write("q.sln", text))
            self.assertEqual(done.stdout.split(), ["cost", str(cost)])
            self.assertIn(remark, done.stderr)
            self.assertEqual(bool(remark), bool(done.stderr))
