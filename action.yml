name: contracts verify
description: Type-check an app's GraphQL operations and stubbed replies against the schema, and fail on drift.

inputs:
  directory:
    description: The project's folder, from which the other paths start.
    default: .
  schema:
    description: The schema's sources, one a line. The default is the configuration's.
  against:
    description: An older schema, or git:REF. The default is the lock, or else the schema's past in git.
  releases:
    description: >-
      For the server's repository: the apps' locks, or folders of them, one a line. The schema is then checked against
      those alone, and is annotated where it breaks one.
  baseline:
    description: A file of known findings, which then don't fail. The default is the configuration's.
  shard:
    description: I/N, to run the Ith of N parts.
  strict:
    description: Whether warnings fail too.
    default: "false"
  junit:
    description: Where the JUnit XML goes. The default is reports/junit.xml.
  html:
    description: Where an HTML report goes, if one is wanted.
  arguments:
    description: More arguments for the command, one a line and with no quotes.
  archives:
    description: A folder or a URL that has this version's archive and checksum, to use in place of a release.

runs:
  using: composite
  steps:
    - id: find
      name: Look for a release
      shell: bash
      env:
        ARCHIVES: ${{ inputs.archives }}
        ACTION_REF: ${{ github.action_ref }}
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
      run: '"$GITHUB_ACTION_PATH/Scripts/action/find"'

    - id: cache
      name: Look for an earlier build
      if: steps.find.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.find.outputs.folder }}
        key: ${{ steps.find.outputs.key }}

    - name: Build
      if: steps.find.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        FOLDER: ${{ steps.find.outputs.folder }}
      run: '"$GITHUB_ACTION_PATH/Scripts/action/build"'

    # Now, since a job that fails saves no cache when it ends.
    - name: Keep the build
      if: steps.find.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.find.outputs.folder }}
        key: ${{ steps.find.outputs.key }}

    - name: Install
      shell: bash
      env:
        FOLDER: ${{ steps.find.outputs.folder }}
      run: '"$GITHUB_ACTION_PATH/Scripts/action/install"'

    - name: Verify
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        SCHEMA: ${{ inputs.schema }}
        AGAINST: ${{ inputs.against }}
        LOCKS: ${{ inputs.releases }}
        BASELINE: ${{ inputs.baseline }}
        SHARD: ${{ inputs.shard }}
        STRICT: ${{ inputs.strict }}
        JUNIT: ${{ inputs.junit }}
        HTML: ${{ inputs.html }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/Scripts/action/verify"'
