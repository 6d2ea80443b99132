# Copy this to .github/workflows/pages.yml, and change story.yaml to your story's file.
# In the repository's settings, set the source of Pages to "GitHub Actions", and set the variable
# STORYRUNNER_SOURCE to where pip finds storyrunner, such as git+URL@COMMIT.
name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    env:
      STORY: story.yaml
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install storyrunner
        env:
          SOURCE: ${{ vars.STORYRUNNER_SOURCE }}
        run: python -m pip install "${SOURCE:?Set the repository variable STORYRUNNER_SOURCE}"
      - name: Prove the story
        run: storyrunner check "$STORY" --format github
      - name: Publish it
        run: |
          storyrunner publish "$STORY" -o "$RUNNER_TEMP/site.zip"
          unzip "$RUNNER_TEMP/site.zip" -d "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
