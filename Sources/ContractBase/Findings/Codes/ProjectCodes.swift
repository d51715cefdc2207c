extension FindingCode {
  /// What couldn't be read in the app's Swift.
  package static let swiftSources: [FindingCode] = [.unreadSource]

  package static let unreadSource = FindingCode(
    "unread-source", .error, .project, remedy: .waiver,
    .file("App.swift", #"let title = "Emma"#, arguments: "--sources App.swift"),
    "Part of a Swift file wasn't checked. Most often, a [hole](swift-sources.md#holes) hides part of a "
      + "document or a reply, or the app uses a [query builder](../traffic.md#apps-with-a-query-builder). Or the "
      + "file or a literal breaks off early. Or a document is invalid only if [two "
      + "conditions](built-documents.md#conditions) go a certain way. A misspelt `// contracts:` comment is "
      + "reported in this way too.",
    mend: "Follow the message, which names the part that couldn't be read.")

  /// What a run couldn't see of the project.
  package static let unseen: [FindingCode] = [.conflictingSchemas, .unreadEntry, .emptyPath]

  package static let conflictingSchemas = FindingCode(
    "conflicting-schemas", .error, .project, remedy: .waiver, .file("schema.gql", "type Query { count: Int }"),
    "A second schema was passed over, such as `schema.json` beside `schema.graphql`, and it differs from the "
      + "one that was used. Or a type is defined twice, in ways that disagree. Federation's entities may have "
      + "different keys.",
    mend: "Delete the older schema, or name the right one with `schema` in `.contracts.yml`.")
  package static let unreadEntry = FindingCode(
    "unread-entry", .error, .project, remedy: .waiver,
    .file("contracts/more.json", #"[{"graphQL": {"operations": "Book"}, "response": {"status": 500}}]"#),
    "Something that may belong to the project wasn't read, and the message says what. It may be a broken link, "
      + "operations in the schema's files, or a JSON file of contracts that nothing includes. It may be part of a "
      + "HAR file or a manifest, a second configuration, or a lock that no project reads. With no lock, it may be "
      + "an older schema that [git can't give](drift.md#which-older-schema). In `serve`, it is an edit that "
      + "couldn't be loaded.",
    mend: "Follow the message, which says how to make the entry a part of the project.")
  package static let emptyPath = FindingCode(
    "empty-path", .error, .project, remedy: .waiver, .arguments("--sources contracts"),
    "A path that is given or configured holds no file of its kind, a list of paths has only `!` patterns, or one "
      + "of `projects` has no operation or contract. `verify` also reports this when the file that `lock` names isn't "
      + "there.",
    mend: "Correct the path. If the lock is what is missing, restore it from git, since a new one would hide any drift."
  )
}
