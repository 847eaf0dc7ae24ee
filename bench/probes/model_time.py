"""Run the jevwatch script named, and print as a last line the CPU seconds that it spent inside the model."""

import atexit
import runpy
import sys
import time

from jevwatch.engine.model.backbone import Backbone

spent: list[float] = []
states = Backbone.states


def metered(*arguments):
    began = time.thread_time()
    result = states(*arguments)
    spent.append(time.thread_time() - began)
    return result


Backbone.states = metered
atexit.register(lambda: print(sum(spent)))
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
