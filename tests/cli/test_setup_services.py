"""scripts/setup must leave none of Slurm's services running. Scripts stand in for the system."""
import os

from driver import SOURCE, CommandTest

SYSTEM = {
    "dpkg-query": 'for last; do :; done; grep -qx "$last" absent || echo installed',
    "apt-get": '[ "$2" != install ] || : >absent',
    "sudo": 'exec "$@"',
    "service": 'echo "$*" >>calls',
    "update-rc.d": 'echo "$*" >>calls',
}


class SetupServices(CommandTest):
    def calls_after_installing(self, *absent):
        for name, body in SYSTEM.items():
            self.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)
        self.write("absent", "".join(f"{name}\n" for name in absent))
        calls = self.write("calls", "")
        self.execute([SOURCE / "scripts" / "setup", "test"],
                     env={"PATH": f"{self.folder}:{os.environ['PATH']}"})
        return calls.read_text().splitlines()

    def test_stops_only_the_services_that_it_installed(self):
        self.assertEqual(self.calls_after_installing("slurmd", "munge"),
                         ["munge stop", "munge disable", "slurmd stop", "slurmd disable"])
        self.assertEqual(self.calls_after_installing("curl"), [])
