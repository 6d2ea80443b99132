from storyrunner.walkthrough.witnesses import WitnessFolder as WitnessFolder
