from driver import BUILD, SOURCE, CommandTest


class Install(CommandTest):
    def test_the_installed_command_runs_on_the_installed_library(self):
        prefix = self.folder / "prefix"
        self.execute(["cmake", "--install", BUILD, "--prefix", prefix])
        command = prefix / "bin/mapopt"
        self.assertNotIn(str(BUILD), self.execute(["ldd", command]).stdout)
        solved = self.execute([command, "solve", SOURCE / "data/qap/planted30.dat", "--cycles", 1])
        self.assertIn("time to best", solved.stdout)
        self.assertTrue((prefix / "bin/mapopt-bind").exists())
        self.assertTrue((prefix / "include/mapopt/mapopt.h").exists())
        self.assertEqual(len(list(prefix.glob("**/mapopt/spank_mapopt.so"))),
                         len(list(BUILD.glob("lib/spank_mapopt.so"))))
