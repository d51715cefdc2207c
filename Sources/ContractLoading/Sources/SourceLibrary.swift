import ContractBase
import ContractCore
import ContractFiles
import ContractThreads
import SwiftSource

/// What a project's Swift files hold. No schema is needed to read them.
package struct SourceLibrary: Sendable {
  /// A file that has anything to check or to report.
  package struct File: Sendable {
    package let entry: FileScanner.Entry
    package let operations: OperationFile
    package let replies: [FoundReply]
    let endpoints: [FoundContract]

    var hasStubs: Bool { !replies.isEmpty || !endpoints.isEmpty }
  }

  /// The literals that are only pieces of others, and are checked there.
  private struct Pieces {
    /// For the app's own code, only those of the app's documents count.
    var ofAppDocuments: Set<Location> = []
    var ofDocuments: Set<Location> = []
    /// A function's literal may be a piece in one call, and whole in another, so only its faults are left to the whole.
    var ofCalls: Set<Location> = []
    var ofUnread: Set<Location> = []
    var ofEndpoints: Set<Location> = []
    var ofReplies: Set<Location> = []
    var ofValues: Set<Location> = []
  }

  package private(set) var files: [File] = []
  /// How many literals and files are marked to be ignored.
  package private(set) var ignored = 0
  /// How many endpoints have a selector that is only known when the test runs.
  package private(set) var unreadEndpoints = 0
  package private(set) var builders: [QueryBuilder.Use] = []
  private(set) var modelComments: [ModelComment] = []
  /// All of them, for a command, which goes on to look for models. A stub keeps none.
  private(set) var swift: SwiftSources?
  let scalarAliases: [ScalarAlias]
  private let entries: [FileScanner.Entry]
  private let folder: String
  private let readsReplies: Bool

  package init(
    _ entries: [FileScanner.Entry], in folder: String, reader: FileReader = FileReader(), readsReplies: Bool = true
  ) {
    self.entries = entries
    self.folder = folder
    self.readsReplies = readsReplies
    scalarAliases = entries.compactMap { ScalarAlias(path: $0.path, reader: reader) }
    let skimmed = entries.chunks(of: 16).concurrentMap { $0.map { SwiftFile(path: $0.path, reader: reader) } }.flatMap {
      $0
    }
    let judge = SourceJudge()
    let kinds = Memo<String, SourceKind>()
    @Sendable func kind(of file: SwiftFile) -> SourceKind {
      kinds.value(for: file.path) { judge.kind(of: file.text, inProjectAt: folder) }
    }
    let constants = SwiftConstants(SwiftSources(skimmed) { kind(of: $0).isTest })
    if readsReplies, !skimmed.isEmpty { swift = constants.sources }
    let words = readsReplies ? ["variables"] + WrittenEndpoint.typeNames + QueryBuilder.words : []
    let marked = Set(words.flatMap { constants.sources.files(having: [$0]) }.map(ObjectIdentifier.init))
    let wanted = zip(skimmed, entries).filter { file, _ in
      file.mayHoldGraphQL || file.fault != nil || marked.contains(ObjectIdentifier(file))
    }
    var read: [SourceFile] = []
    guard !wanted.isEmpty else { return }
    onLargeStack {
      read = wanted.concurrentMap { file, entry in
        SourceFile(
          file, entry: entry, path: FilePath.relative(entry.path, from: folder),
          kind: kind(of: file), constants: constants,
          readsReplies: readsReplies)
      }
      SealedFragments.mark(in: &read, constants: constants)
    }
    builders = read.flatMap(\.builders)
    unreadEndpoints = read.flatMap(\.endpoints).count { $0.contracts.isEmpty && !$0.isIgnored }
    ignored = read.flatMap(\.endpoints).count(where: \.isIgnored)
    modelComments = read.flatMap(\.modelComments)
    let pieces = Self.pieces(in: read)
    for file in read { add(file, without: pieces) }
  }

  /// The same files, as `reader` has them.
  func reread(with reader: FileReader) -> SourceLibrary {
    SourceLibrary(entries, in: folder, reader: reader, readsReplies: readsReplies)
  }

  private static func pieces(in files: [SourceFile]) -> Pieces {
    var pieces = Pieces()
    for file in files {
      for endpoint in file.endpoints { pieces.ofEndpoints.formUnion(endpoint.parts) }
      for find in file.finds {
        switch find.content {
        case .document(let text):
          pieces.ofDocuments.formUnion(find.parts)
          if !file.kind.isTest { pieces.ofCalls.formUnion(find.borrowed) }
          if !file.kind.isTest, text.uncheckedReason == nil, !text.mayBeProse {
            pieces.ofAppDocuments.formUnion(find.parts)
          }
        case .unread: pieces.ofUnread.formUnion(find.parts.union(find.borrowed))
        case .reply(_, let hasEnvelope):
          pieces.ofValues.formUnion(find.parts)
          if hasEnvelope { pieces.ofReplies.formUnion(find.parts) }
        case .ignored: pieces.ofUnread.formUnion(find.parts)
        }
      }
    }
    return pieces
  }

  private mutating func add(_ file: SourceFile, without pieces: Pieces) {
    var operations = OperationFile(path: file.entry.path, faults: file.faults)
    operations.requests = file.requests
    var replies: [FoundReply] = []
    var ignoredParts: Set<Location> = []
    for find in file.finds where !pieces.ofEndpoints.contains(find.start) {
      let isInDocument = (file.kind.isTest ? pieces.ofDocuments : pieces.ofAppDocuments).contains(find.start)
      switch find.content {
      case .document(let text):
        // A fragment stays, for the documents that spread it and don't hold it.
        if !isInDocument || text.document.operations.isEmpty { operations.texts.append(text) }
      case .unread(let fault, let text):
        if !isInDocument, !pieces.ofUnread.contains(find.start), !pieces.ofCalls.contains(find.start) {
          operations.add(fault, keepingUnread: text)
        }
      case .reply(var reply, let hasEnvelope):
        reply.mayBeChance = reply.mayBeChance || pieces.ofValues.contains(find.start)
        if !(hasEnvelope ? pieces.ofReplies : pieces.ofValues).contains(find.start) { replies.append(reply) }
      case .ignored:
        if !ignoredParts.contains(find.start) { ignored += 1 }
        ignoredParts.formUnion(find.parts)
      }
    }
    guard
      !operations.texts.isEmpty || !operations.faults.isEmpty || !replies.isEmpty || !file.requests.isEmpty
        || !file.endpoints.isEmpty
    else { return }
    files.append(
      File(entry: file.entry, operations: operations, replies: replies, endpoints: file.endpoints.flatMap(\.contracts)))
  }
}
