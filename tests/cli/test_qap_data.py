import hashlib
import shutil
import sys

from driver import SOURCE, CommandTest

DATA = SOURCE / "data/qap"


class Generator(CommandTest):
    def test_the_bundled_instances_are_what_the_generator_makes(self):
        for name, family, shape in [("hier45", "hierarchical", "3x3x5"),
                                    ("planted30", "planted", "5x6")]:
            self.execute([sys.executable, SOURCE / "bench/generate_qap.py", family, shape, "g.dat"])
            self.assertEqual((self.folder / "g.dat").read_text(),
                             (DATA / f"{name}.dat").read_text())

    def test_planted_solutions_meet_the_rearrangement_bound(self):
        for name in ("planted30", "planted120"):
            size, *entries = map(int, (DATA / f"{name}.dat").read_text().split())
            flow, distance = ([entries[first + k] for k in range(size * size) if k % (size + 1)]
                              for first in (0, size * size))
            bound = sum(f * d for f, d in zip(sorted(flow, reverse=True), sorted(distance)))
            found = self.result("eval", DATA / f"{name}.dat", DATA / f"{name}.sln")
            self.assertEqual((found["cost"], found["stated"]), (bound, "correct"))


class Fetch(CommandTest):
    def fetch(self, script, source, *names, status=0):
        return self.execute([script, "--from", source.as_uri(), "--to", "got", *names], status)

    def test_only_files_with_the_right_checksum_are_kept(self):
        script = shutil.copy(DATA / "fetch-taillard", self.folder)
        source = self.folder / "source"
        source.mkdir()
        (source / "tai1e01.dat").write_text("good")
        (source / "tai2e01.dat").write_text("damaged")
        digest = hashlib.sha256(b"good").hexdigest()
        self.write("taillard.sha256", "".join(f"{digest}  tai{n}e01.dat\n" for n in (1, 2, 3)))
        done = self.fetch(script, source, status=1)
        self.assertIn("tai2e01.dat: wrong checksum", done.stderr)
        self.assertIn("tai3e01.dat: cannot download", done.stderr)
        self.assertEqual([path.name for path in (self.folder / "got").iterdir()], ["tai1e01.dat"])
        shutil.rmtree(source)
        self.fetch(script, source, "tai1e")
        self.assertIn("no instance", self.fetch(script, source, "nug", status=2).stderr)

    def test_the_shipped_checksums_fit_the_originals(self):
        self.fetch(DATA / "fetch-taillard", self.data("qap/taie").resolve(), "tai45e0", "tai175e01")
        self.assertEqual(len(list((self.folder / "got").iterdir())), 10)
