extension FindingCode {
  /// What couldn't be read in the app's Swift.
  package static let swiftSources: [FindingCode] = [.unreadSource]

  package static let unreadSource = FindingCode(
    "unread-source", .error, .project, remedy: .waiver,
    .file("App.swift", #"let title = "Emma"#, arguments: "--sources App.swift"),
    "Part of a Swift file wasn't checked: the file can't be read to its end, a [hole](swift-sources.md#holes) "
      + "hides part of a document or a reply, a literal is only the start of one, a document is invalid only if "
      + "[two conditions](built-documents.md#conditions) go a certain way, the app uses a [query "
      + "builder](../traffic.md#apps-with-a-query-builder), or a `// contracts:` comment is misspelt.",
    mend: "Follow the message, which names the part that couldn't be read.")

  /// What a run couldn't see of the project.
  package static let unseen: [FindingCode] = [.conflictingSchemas, .unreadEntry, .emptyPath]

  package static let conflictingSchemas = FindingCode(
    "conflicting-schemas", .error, .project, remedy: .waiver, .file("schema.gql", "type Query { count: Int }"),
    "A second schema was passed over, such as `schema.json` beside `schema.graphql`, and differs from the one "
      + "that was used. Or two definitions of a type overlap and differ, in more than the keys of a Federation "
      + "entity.",
    mend: "Delete the older schema, or name the right one with `schema` in `.contracts.yml`.")
  package static let unreadEntry = FindingCode(
    "unread-entry", .error, .project, remedy: .waiver,
    .file("contracts/more.json", #"[{"graphQL": {"operations": "Book"}, "response": {"status": 500}}]"#),
    "Something that may belong to the project wasn't read. It is one of these: an entry that a scan can't read, "
      + "such as a link that leads nowhere; operations in the schema's files; a JSON file of contracts that no "
      + "contract file includes; a HAR file or a manifest that lacks a part; the older schema, if there is no lock and [git can't give "
      + "it](drift.md#which-older-schema); a `.contracts.yaml` beside `.contracts.yml`; a lock from before the "
      + "configuration had `projects`, while a project has no lock of its own; an edit that `serve` never loaded, "
      + "while the older files answered requests.",
    mend: "Follow the message, which says how to make the entry a part of the project.")
  package static let emptyPath = FindingCode(
    "empty-path", .error, .project, remedy: .waiver, .arguments("--sources contracts"),
    "A path that is given or configured holds no file of its kind, a list of paths has only `!` patterns, or one "
      + "of `projects` has no operation or contract. `verify` also reports this when the file that `lock` names isn't "
      + "there.",
    mend: "Correct the path. If the lock is what is missing, restore it from git, since a new one would hide any drift."
  )
}
