"""What all commands share: help, usage errors, and the words that CLI11 would take for its own syntax."""

import subprocess

from support import SampleTest


class Help(SampleTest):
    def test_help_wins_over_a_faulty_line(self):
        expected = self.wavemeter("analyze", "--help").stdout
        self.assertTrue(expected.startswith("Usage: wavemeter analyze "))
        for line in ("help analyze", "analyze --tui -h", "analyze -k --help", "analyze --bogus --help"):
            self.assertEqual(self.wavemeter(*line.split()).stdout, expected)

    def test_help_fits_the_terminal(self):
        flags = self.analyze("--help", columns=70).stdout.partition("Examples:")[0]
        self.assertLessEqual(max(map(len, flags.splitlines())), 70)

    def test_the_manual_and_completion_know_the_flags(self):
        self.assertIn(r".B \&\-p, \-\-path PATH...", self.wavemeter("manual").stdout)
        ask = 'COMP_WORDS=(wavemeter analyze -n per_w); COMP_CWORD=3; _wavemeter; echo "${COMPREPLY[@]}"'
        script = self.wavemeter("completion", "bash").stdout + ask
        self.assertEqual(subprocess.check_output(["bash", "-c", script], text=True), "per_wave\n")


class Words(SampleTest):
    def test_usage_errors_name_the_mistake(self):
        for line, message in (
            ("", "a command is required"),
            ("analyse --help", "unknown command 'analyse'; did you mean analyze?"),
            ("eval -p sample", "--expression is required"),
            ("eval -p sample --expresion 1", "unknown flag --expresion; did you mean --expression?"),
            ("sample a b", "unexpected argument 'b'"),
            ("analyze -n --format csv", "--normal-unit: a value must follow, not the flag --format"),
            ("analyze --decimal 0x1", "--decimal: '0x1' is not a whole number from 0 to 17"),
            ("analyze --report-diff nan", "--report-diff: 'nan' is not a number from 0 up"),
            ("plan --channels 129", "from 1 to 128"),
        ):
            with self.subTest(line):
                self.assertIn(message, self.wavemeter(*line.split(), status=2).stderr)
        self.assertIn("the value is empty", self.analyze("-b", "", status=2).stderr)

    def test_values_arrive_as_they_are(self):
        self.assertIn("'[x,y]'", self.analyze("-b", 2, "[x,y]", status=2).stderr)
        for folder in ("plan", "++", "-d"):
            self.wavemeter("sample", *(["--"] if folder == "-d" else []), folder)
            self.assertTrue((self.tmp / folder / "sysinfo.csv").exists())
        self.analyze("-p", "plan", "++", "-b", "7.2.0")
        self.assertIn("l2.bandwidth", self.wavemeter("explain", "l2.hit_rate", "--", "l2.bandwidth").stdout)

    def test_values_joined_to_their_flag_arrive_as_they_are(self):
        for word in ("--block=[x,y]", "-b[x,y]"):
            self.assertIn("'[x,y]'", self.analyze(word, status=2).stderr)
        self.assertIn("the value is empty", self.analyze("--block=", "2", status=2).stderr)

    def test_no_flag_follows_two_dashes(self):
        self.assertIn("unexpected argument '-q'", self.analyze("-b", 2, "--", "-q", status=2).stderr)
