# Copy this to .github/workflows/stories.yml. It expects your stories and walkthroughs in stories/.
# Set the repository variable STORYRUNNER_SOURCE to where pip finds storyrunner, such as git+URL@COMMIT.
name: Stories

on: [push, pull_request]

permissions:
  contents: read

jobs:
  stories:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # A pull request is checked out as its merge, whose first parent is its base.
          fetch-depth: 2
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install storyrunner
        env:
          SOURCE: ${{ vars.STORYRUNNER_SOURCE }}
        run: python -m pip install "${SOURCE:?Set the repository variable STORYRUNNER_SOURCE}"
      - name: Prove the stories
        if: ${{ github.event_name != 'pull_request' }}
        run: storyrunner check stories --strict --format github --witnesses witnesses
      - name: Prove the stories, and that the pull request strands no save
        if: ${{ github.event_name == 'pull_request' }}
        run: storyrunner check stories --against HEAD^1 --strict --format github --witnesses witnesses
      - name: Run the walkthroughs
        if: ${{ !cancelled() }}
        run: storyrunner test stories --format github --coverage
      - name: Keep the way to each finding
        if: ${{ failure() }}
        uses: actions/upload-artifact@v7
        with:
          name: witnesses
          path: witnesses
          if-no-files-found: ignore
