import ContractBase
import ContractThreads

/// Turns paths, folders and globs into a list of files, each once, in a fixed order.
package struct FileScanner {
  package struct Entry: Hashable, Sendable {
    package let path: String
    package let status: Files.Status
    /// Whether the user named this very file, rather than a folder or a pattern.
    package let isNamed: Bool

    package var isSwift: Bool { FilePath.suffix(of: path) == "swift" }
    package var isJSON: Bool { FilePath.suffix(of: path) == "json" }
    package var isGraphQL: Bool { FileScanner.graphQLSuffixes.contains(FilePath.suffix(of: path)) }
  }

  package struct Survey: Sendable {
    package var entries: [Entry] = []
    /// A finding for each entry that can't be read, and may be a file or a folder of those that are wanted.
    package var unread: [Finding] = []
    /// The files and folders that a `!` pattern left out.
    package var excluded: [String] = []

    package init() {}
  }

  private typealias Listing = Result<[(path: String, status: Files.Status?, isLinkToFolder: Bool)], any Error>

  package static let graphQLSuffixes: Set<String> = ["graphql", "gql", "graphqls", "gqls"]
  package static let schemaSuffixes = graphQLSuffixes.union(["json"])
  package static let yamlSuffixes: Set<String> = ["yaml", "yml"]

  private let tree: any FileTree
  private let suffixes: Set<String>
  private let skipsFolder: (String) -> Bool
  private let prunes: (String) -> Bool
  private let exclusions: Exclusions
  private var seen: Set<Files.Identity> = []
  private var survey = Survey()
  /// Of the folders that are yet to be entered.
  private var listings: [String: Listing] = [:]

  /// Folders give their files that have one of `suffixes`. Hidden entries and `node_modules` are passed over.
  ///
  /// A folder that `skipsFolder` takes is left out of a scan of a folder, and one that `prunes` takes out of `**` too.
  package static func survey(
    _ patterns: [String], suffixes: Set<String>, in tree: any FileTree = Disk(),
    skipping skipsFolder: @escaping (String) -> Bool = { _ in false },
    pruning prunes: @escaping (String) -> Bool = { _ in false }
  ) throws -> Survey {
    var scanner = FileScanner(
      tree: tree, suffixes: suffixes, skipsFolder: skipsFolder, prunes: prunes, exclusions: try Exclusions(in: patterns)
    )
    for pattern in patterns.inclusions.map(FilePath.shortened) { try scanner.add(pattern) }
    return scanner.survey
  }

  private mutating func add(_ pattern: String) throws {
    if let status = tree.status(pattern) { return try add(pattern == "." ? "" : pattern, status, isNamed: true) }
    guard Glob.isPattern(pattern) else { throw tree.missing(pattern) }
    let matches = try Glob.matches(of: pattern, in: tree, pruning: prunes)
    if matches.isEmpty { throw Finding(.missingFile, "no file matches \(tree.title(of: pattern))", at: nil) }
    for plain in try Glob.alternatives(of: pattern) where !Glob.isPattern(plain) && tree.status(plain) == nil {
      let message = "\(tree.title(of: plain)) doesn't exist, though \(pattern) names it, so nothing there was checked"
      survey.unread.append(Finding(.emptyPath, message, at: .line(1, of: tree.title(of: plain))))
    }
    for path in matches {
      if let status = tree.status(path) { try add(path, status, isNamed: false) } else { try addUnreadable(path) }
    }
  }

  private mutating func add(_ path: String, _ status: Files.Status, isNamed: Bool) throws {
    let isWanted =
      isNamed || (status.isFolder ? !skipsFolder(path) && !prunes(path) : suffixes.contains(FilePath.suffix(of: path)))
    guard isWanted else { return }
    guard !exclusions.covers(path) else { return survey.excluded.append(path) }
    guard status.isFolder else {
      guard seen.insert(status.identity).inserted else { return }
      return survey.entries.append(Entry(path: path, status: status, isNamed: isNamed))
    }
    // Each folder is entered once, which also ends any loop of links.
    guard seen.insert(status.identity).inserted else { return }
    var links: [(path: String, status: Files.Status)] = []
    if listings[path] == nil { listAll(from: path) }
    for (child, status, isLinkToFolder) in try listings.removeValue(forKey: path)?.get() ?? [] {
      guard let status else {
        try addUnreadable(child)
        continue
      }
      if isLinkToFolder {
        links.append((child, status))
      } else {
        try add(child, status, isNamed: false)
      }
    }
    for link in links where !tree.link(link.path, leadsAbove: path) { try add(link.path, link.status, isNamed: false) }
  }

  /// To look at each file takes most of a scan, so the folders of each depth are listed on all cores.
  private mutating func listAll(from root: String) {
    let tree = tree
    let wantsJSON = suffixes.contains("json")
    var folders = [root]
    while !folders.isEmpty {
      let found = folders.concurrentMap(width: folders.count < 8 ? 1 : nil) { folder in
        Listing {
          try tree.visibleChildren(of: folder).filter { wantsJSON || FilePath.suffix(of: $0.name) != "json" }.map {
            _, path in
            let status = tree.status(path)
            return (path, status, status?.isFolder == true && tree.isLink(path))
          }
        }
      }
      listings.merge(zip(folders, found)) { _, new in new }
      folders = []
      for case .success(let children) in found {
        for (path, status, isLinkToFolder) in children where status?.isFolder == true && !isLinkToFolder {
          if !skipsFolder(path), !prunes(path), !exclusions.covers(path) { folders.append(path) }
        }
      }
    }
  }

  private mutating func addUnreadable(_ path: String) throws {
    guard !exclusions.covers(path) else { return }
    let suffix = FilePath.suffix(of: path)
    let reason: String
    switch try tree.obstacle(at: path) {
    case .loop: return
    // A file of ours fails in its turn, when it is read.
    case .brokenLink(let status) where suffixes.contains(suffix):
      return survey.entries.append(Entry(path: path, status: status, isNamed: false))
    case .brokenLink: reason = "it is a link that leads nowhere"
    case .other(let text): reason = text
    }
    let isOtherKindOfFile =
      !suffixes.contains(suffix) && (2...5).contains(suffix.utf8.count) && suffix.utf8.allSatisfy(\.isLetter)
    guard !isOtherKindOfFile else { return }
    let title = tree.title(of: path)
    let message = "\(title) can't be read, so whatever it holds wasn't checked: \(reason)"
    survey.unread.append(Finding(.unreadEntry, message, at: .line(1, of: title)))
  }
}

extension [FileScanner.Entry] {
  package var identities: Set<Files.Identity> { Set(map(\.status.identity)) }
}

extension FileTree {
  func visibleChildren(of folder: String) throws -> [(name: String, path: String)] {
    let prefix = folder.isEmpty || folder == "/" ? folder : folder + "/"
    return try names(in: folder).filter { !$0.utf8.starts(with: ".".utf8) && $0 != "node_modules" }.map {
      ($0, prefix + $0)
    }
  }

  /// A link to a folder above would bring in all that lies beside this one.
  func link(_ link: String, leadsAbove folder: String) -> Bool {
    FilePath.folder(realPath(link), holds: realPath(folder))
  }
}
