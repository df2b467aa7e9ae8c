from tests.models import CROSSING


def test_a_model_opens_steps_and_is_checked_again(project, open_ui):
    ui = open_ui(project.write({"m.smv": CROSSING}), "m.smv", size=(120, 30))
    ui.wait("Fired in", "5 trace", without="commits")
    ui.press("5", "l", "l")
    ui.wait("counterexample 1  violates line 10", "*falling", "position = up & lower : falling;")
    ui.press("Tab")
    ui.wait("counterexample 2", "loop")
    ui.press("3")
    ui.wait("Why m.smv:")
    project.write({"m.smv": CROSSING.replace("= falling : TRUE", "= down : TRUE")})
    ui.press("1", "r")
    ui.wait(" 0 failed")
    ui.press("2", "3", "4", "5")
    ui.wait("No specification was found false")
