# Builds a large folder models/ on several runners at once, then assembles, verifies and publishes it.
# Copy this to .github/workflows. Set the secrets AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and the variables:
#   SHIPSHAPE_URL, SHIPSHAPE_SHA256   where you keep the archive that ./dev package made, and its hash
#   MODELS_BUCKET, MODELS_URL         s3://BUCKET/PREFIX, and the address at which players get it
#   GAME_ORIGIN                       the site that the game is on, as in https://game.example.com
#   AWS_ENDPOINT_URL, AWS_REGION      your storage; leave the first unset for Amazon S3
#   MODELS_CACHE                      s3://BUCKET/PREFIX for the shards' results, in a bucket that is not public
name: Models, in shards

on:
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
  MODELS_CACHE: ${{ vars.MODELS_CACHE }}

jobs:
  shard:
    runs-on: ubuntu-24.04
    # The next job makes whatever a failed shard left undone, and it alone decides whether the run passes.
    continue-on-error: true
    strategy:
      fail-fast: false
      matrix:
        # Count from 1 to as many as you like.
        shard: [1, 2, 3, 4]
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

      - name: Build a shard
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: shipshape build models -o out --cache "$MODELS_CACHE" --shard "$SHARD"

  publish:
    needs: shard
    if: ${{ !cancelled() }}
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

      # Flags that change the output belong in models/shipshape.json, where both jobs find them.
      - name: Assemble
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
        run: shipshape build models -o out --cache "$MODELS_CACHE"

      - name: Verify what was built
        run: shipshape verify models out --deep

      - name: Publish
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
        run: shipshape sync out "$MODELS_BUCKET" --prune

      - name: Verify what players get
        run: shipshape verify models "$MODELS_URL" --origin "$GAME_ORIGIN"
