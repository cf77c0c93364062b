"""run_unittest.py MODULE NOTES: runs a module of the current folder, and appends its skipped tests to the file NOTES.

The module as a whole counts as skipped only if all of its tests were.
"""

import os
import sys
import unittest

SKIPPED = 77

module, notes = sys.argv[1:]
sys.path.insert(0, os.getcwd())
tests = unittest.defaultTestLoader.loadTestsFromName(module)
count = tests.countTestCases()
if count == 0:
    sys.exit(f"{module} has no tests")
result = unittest.TextTestRunner(verbosity=2).run(tests)
with open(notes, "a", encoding="utf-8") as file:
    file.writelines(f"Skipped {test.id()}: {reason}\n" for test, reason in result.skipped)
if not result.wasSuccessful():
    sys.exit(1)
sys.exit(SKIPPED if len(result.skipped) == count else 0)
