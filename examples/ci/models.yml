# Builds and verifies the folder models/ on every pull request, and publishes it from main.
# Copy this to .github/workflows. Set the secrets AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and the variables:
#   SHIPSHAPE_URL, SHIPSHAPE_SHA256   where you keep the archive that ./dev package made, and its hash
#   MODELS_BUCKET, MODELS_URL         s3://BUCKET/PREFIX, and the address at which players get it
#   GAME_ORIGIN                       the site that the game is on, as in https://game.example.com
#   AWS_ENDPOINT_URL, AWS_REGION      your storage; leave the first unset for Amazon S3
name: Models

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

# One run at a time may prune the bucket.
concurrency: models-${{ github.ref }}

env:
  SHIPSHAPE_URL: ${{ vars.SHIPSHAPE_URL }}
  SHIPSHAPE_SHA256: ${{ vars.SHIPSHAPE_SHA256 }}
  MODELS_BUCKET: ${{ vars.MODELS_BUCKET }}
  MODELS_URL: ${{ vars.MODELS_URL }}
  GAME_ORIGIN: ${{ vars.GAME_ORIGIN }}
  AWS_ENDPOINT_URL: ${{ vars.AWS_ENDPOINT_URL }}
  AWS_REGION: ${{ vars.AWS_REGION }}

jobs:
  models:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true
          persist-credentials: false

      - name: Install Shipshape
        run: |
          cd "$RUNNER_TEMP"
          curl --fail --silent --show-error --location --retry 3 --output shipshape.tar.gz "$SHIPSHAPE_URL"
          echo "$SHIPSHAPE_SHA256  shipshape.tar.gz" | sha256sum --check
          mkdir shipshape
          tar --extract --file shipshape.tar.gz --directory shipshape --strip-components=1
          echo "$PWD/shipshape/bin" >>"$GITHUB_PATH"

      - uses: actions/cache@v5
        with:
          path: ~/.cache/shipshape
          key: shipshape-${{ vars.SHIPSHAPE_SHA256 }}-${{ github.sha }}
          restore-keys: shipshape-${{ vars.SHIPSHAPE_SHA256 }}-

      - name: Build
        run: shipshape build models -o out

      - name: Verify what was built
        run: shipshape verify models out --deep --junit verdict.xml

      - name: Publish
        if: github.event_name == 'push'
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
        run: shipshape sync out "$MODELS_BUCKET" --prune

      - name: Verify what players get
        if: github.event_name == 'push'
        run: shipshape verify models "$MODELS_URL" --origin "$GAME_ORIGIN"

      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: verdict
          path: verdict.xml
          if-no-files-found: ignore
