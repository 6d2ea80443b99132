from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule


def finding(fault: Finding) -> Finding:
    """In place of the fault of passing the limit."""
    message = fault.message.replace(" passes ", " could, by a way too long to write down, pass ", 1)
    return Finding(RULE.id, fault.place, message, fault.help, fault.state)


RULE = Rule(
    id="huge-number",
    severity="warning",
    about="play",
    rank=180,
    summary="A number with no bounds can pass ±10¹⁵, but the proof found only ways too long to write down.",
    advice="It is multiplied, or added to another like it, and it can also be raised without end. "
    "Give it a `min` and a `max`, at which it stops.",
    example="""
        vars: {gold: 1}
        states:
          town:
            options:
              - {text: Work, add: {gold: 1}}
              - {text: Invest, if: gold < 9, set: {gold: gold * 2}}
              - {text: Retire, to: home}
          home: {ending: win}
        """,
)
