import ContractBase
import ContractCore
import ContractFiles
import Foundation
import GraphQLSyntax
import GraphQLTypes

/// The plan of one load: the contents of `.contracts.yml`, with its paths made relative to the working directory.
package struct Configuration: Sendable {
  package static let defaultPath = ".contracts.yml"
  /// The one pattern that may match nothing, since no file can have moved out of its reach.
  package static let anyOperations = "**/*.{graphql,gql}"
  package static let defaultNames = [defaultPath, ".contracts.yaml"]

  /// The file that this was read from, if any.
  package private(set) var path: String?
  package private(set) var folder = ""
  /// What changes when its file does.
  private(set) var stamp: [Files.Status] = []
  package var schema: [String] = []
  package var operations: [String] = []
  package var contracts: [String] = []
  package var sources: [String] = []
  package var fixtures: [String] = []
  /// Its name under `projects`, if it is one of those.
  package private(set) var projectName: String?
  /// Whether the run is about it. Another project only has a say in the files that it shares.
  package var isInRun = true
  private var named: [Configuration] = []
  package var templates: String?
  package var dialect = Dialect.contracts
  /// The lock that the key `lock` names.
  package private(set) var lock: String?
  package private(set) var locks = LockPaths(named: "")
  /// The file of known findings, which all projects share.
  package var baseline: String?
  /// For one of several projects: the lock that the file would have without them, and the locks of them all.
  private(set) var formerLock: String?
  package private(set) var allLocks: [String] = []
  /// The projects of one file share it, so that their folder is read once.
  let knownNeighbours = Once<[Configuration]>()
  private(set) var territory: String?
  /// Findings for what the file says to no effect.
  package private(set) var doubts: [Finding] = []
  package var conventions = Conventions()
  package var reader = FileReader()
  package private(set) var scalarNames: [NameUse] = []
  private(set) var substitutions: [Settings.Substitution] = []
  package var rules = Rules.standard
  /// Whether `schema/` and `contracts/` stand in for what isn't set.
  private(set) var hasDefaults = true
  private(set) var readsDefaultFolder = true

  private static let sharedKeys =
    "schema operations sources fixtures contracts lock templates client onError scalars rules substitutions directives dialect"
  private static let keys = MappingKeys("the configuration", sharedKeys + " baseline projects", allowsExtensions: true)
  private static let projectKeys = MappingKeys("a project", sharedKeys, allowsExtensions: true)

  /// What a project in that folder has, if it has no file.
  package init(in folder: String = "") {
    self.folder = folder
    findLock()
  }

  /// No project at all, so that nothing depends on the working directory.
  package static var detached: Configuration {
    var configuration = Configuration()
    configuration.hasDefaults = false
    return configuration
  }

  package init(path: String) throws {
    let source = try TextFile.read(FilePath.shortened(path))
    self.path = source.path
    stamp = Files.status(source.path).map { [$0] } ?? []
    folder = FilePath.folder(of: source.path)
    let root = try YAMLParser.parseOne(source)
    guard !root.isNull else {
      findLock()
      return
    }
    try TextFile.parsing(source) { source in
      let mapping = try Mapping(root, keys: Self.keys, in: source, code: .invalidConfiguration)
      try read(mapping)
      baseline = try mapping.text("baseline").map { FilePath.join(folder, $0) }
      let projects = try readProjects(mapping)
      let doubts = findings(ofPathsUnreadBy: projects, in: mapping)
      let schemas = projects.map(\.schema)
      let locks = projects.map(\.lockPath)
      named = projects.indices.map { own in
        var project = projects[own]
        project.territory = Self.territory(
          of: schemas[own], among: schemas.indices.flatMap { $0 == own ? [] : schemas[$0] })
        project.allLocks = locks
        project.doubts = doubts
        return project
      }
    }
  }

  /// What still matters of it once the project is loaded.
  package var settings: Settings {
    Settings(
      configurationPath: path, projectName: projectName, folder: hasDefaults ? folder : nil, templates: templates,
      conventions: conventions, dialect: dialect, rules: rules, substitutions: substitutions, reader: reader)
  }

  /// Those under `projects`, or else itself.
  package var projects: [Configuration] { named.isEmpty ? [self] : named }

  /// One of the projects of a file that is yet to be written.
  package func project(named name: String?) -> Configuration {
    var project = self
    project.projectName = name
    project.findLock()
    return project
  }

  /// The same project in another copy of its files. `move` gives each path's place there.
  package func moved(by move: (String) -> String) -> Configuration {
    var moved = self
    func paths(_ list: [String]) -> [String] {
      list.inclusions.map { SchemaLoader.isURL($0) ? $0 : move($0) }
        + list.exclusions.map { "!" + move(String($0.dropFirst())) }
    }
    for list in [\Configuration.schema, \.operations, \.contracts, \.sources, \.fixtures] {
      moved[keyPath: list] = paths(self[keyPath: list])
    }
    for path in [\Configuration.path, \.templates, \.lock, \.territory] {
      moved[keyPath: path] = self[keyPath: path].map(move)
    }
    moved.folder = move(folder)
    moved.findLock()
    return moved
  }

  /// Puts these paths in place of all its own, and of `contracts/`.
  package mutating func replacePaths(operations: [String], sources: [String], fixtures: [String], contracts: [String]) {
    (self.operations, self.sources, self.fixtures, self.contracts) = (operations, sources, fixtures, contracts)
    readsDefaultFolder = false
  }

  package var lockPath: String { locks.toRead }

  private mutating func findLock() {
    locks = lock.map(LockPaths.init(named:)) ?? LockPaths(in: folder, configuration: path, project: projectName)
  }

  private func readProjects(_ mapping: Mapping) throws -> [Configuration] {
    var locks: [String: Name] = [:]
    return try mapping.entries("projects").map { entry in
      let key = Value(.null, entry.keySpan)
      guard entry.key.utf8.first?.continuesName == true,
        entry.key.utf8.allSatisfy({ $0.continuesName || $0 == "-" || $0 == "." })
      else {
        throw mapping.fault("a project's name is its lock's too, so it takes only letters, digits, _, - and .", at: key)
      }
      var project = project(named: entry.key.description)
      project.formerLock = lockPath
      let settings = entry.value.isNull ? Value(.object([])) : entry.value
      try project.read(Mapping(settings, keys: Self.projectKeys, in: mapping.source, code: .invalidConfiguration))
      if let other = locks.updateValue(entry.key, forKey: project.lockPath.lowercased()) {
        throw mapping.fault("\(other) and \(entry.key) would overwrite each other's lock, \(project.lockPath)", at: key)
      }
      return project
    }
  }

  /// A list takes the place of the one that is there, and a mapping adds to it.
  private mutating func read(_ mapping: Mapping) throws {
    let folder = folder
    func paths(_ key: String) throws -> [String]? {
      guard mapping[key] != nil else { return nil }
      return try mapping.texts(key).map { text, _ in
        let path = FilePath.join(folder, text)
        if text.hasPrefix("!"), !Files.exists(path) { return "!" + FilePath.join(folder, String(text.dropFirst())) }
        return SchemaLoader.isURL(text) ? text : path
      }
    }
    schema = try paths("schema") ?? schema
    operations = try paths("operations") ?? operations
    sources = try paths("sources") ?? sources
    fixtures = try paths("fixtures") ?? fixtures
    contracts = try paths("contracts") ?? contracts
    lock = try mapping.text("lock").map { FilePath.join(folder, $0) }
    findLock()
    templates = try mapping.text("templates").map { FilePath.join(folder, $0) } ?? templates
    if let value = mapping["client"] {
      conventions.client = try choice(
        value, "client", Conventions.Client.allCases.map { ($0.rawValue, $0) }, in: mapping)
    }
    if var value = mapping.value["onError"] {
      // With no quotes, YAML reads that word as null.
      if value.isNull { value.kind = .string(mapping.source[value.span].bytes.text) }
      conventions.onError = try choice(value, "onError", ErrorBehavior.allCases.map { ($0.rawValue, $0) }, in: mapping)
    }
    if let value = mapping["dialect"] {
      dialect = try choice(value, "dialect", Dialect.allCases.map { ($0.rawValue, $0) }, in: mapping)
    }
    for (text, _) in try mapping.texts("directives") {
      conventions.allow(directive: Name(text.hasPrefix("@") ? String(text.dropFirst()) : text))
    }
    for entry in try mapping.entries("scalars") { try readScalar(entry, in: mapping) }
    for entry in try mapping.entries("rules") { try readRule(entry, in: mapping) }
    for entry in try mapping.entries("substitutions") { try readSubstitution(entry, in: mapping) }
  }

  private func choice<Choice>(_ value: Value, _ subject: String, _ choices: [(String, Choice)], in mapping: Mapping)
    throws -> Choice
  {
    let text = try mapping.text(value, for: subject)
    guard let choice = choices.first(where: { $0.0 == text }) else {
      throw mapping.fault(
        "\(subject) can't be \(text.shortened())\(Suggestions.hintOrChoices(for: text, among: choices.map(\.0)))",
        at: value)
    }
    return choice.1
  }

  private mutating func readScalar(_ entry: Value.Member, in mapping: Mapping) throws {
    scalarNames.append(NameUse(entry.key, at: mapping.source[entry.keySpan]))
    let value =
      entry.value.members == nil
      ? Value(.object([Value.Member(Name("format"), entry.value)]), entry.value.span) : entry.value
    let details = try Mapping(
      value, keys: MappingKeys("a scalar's format", "format pattern example"), in: mapping.source,
      code: .invalidConfiguration)
    let formats = try [
      details["format"].map { try choice($0, "a scalar's format", ScalarFormat.named.map { ($0, $1) }, in: mapping) },
      details["pattern"].map { _ in try pattern(in: details) },
    ].compactMap { $0 }
    guard formats.count == 1 || (formats.isEmpty && details["example"] != nil) else {
      throw mapping.fault("a scalar takes either format or pattern, or an example, or one of each", at: value)
    }
    conventions.scalars[entry.key] = formats.first
    conventions.examples[entry.key] = details["example"]?.placed(at: .none)
    if let example = details["example"], let expected = conventions.expectation(unmetBy: example, scalar: entry.key) {
      throw mapping.fault("the example is \(example.summary), but \(entry.key) takes \(expected)", at: example)
    }
  }

  private func pattern(in details: Mapping) throws -> ScalarFormat {
    guard let pattern = try details.text("pattern"), let expression = try? NSRegularExpression(pattern: pattern) else {
      throw details.fault("pattern must be a valid regular expression", at: details["pattern"] ?? details.value)
    }
    return .pattern(pattern) { text in
      // A pattern can backtrack for years, so give up on a value after a second.
      let deadline = DispatchTime.now() + 1
      var isMatch = false
      let range = NSRange(location: 0, length: text.utf16.count)
      expression.enumerateMatches(in: text, options: .reportProgress, range: range) { match, _, stop in
        isMatch = isMatch || match != nil
        if isMatch || DispatchTime.now() > deadline { stop.pointee = true }
      }
      return isMatch
    }
  }

  private mutating func readRule(_ entry: Value.Member, in mapping: Mapping) throws {
    let key = Value(.null, entry.keySpan)
    guard let code = FindingCode.named(entry.key.description) else {
      let hint = Suggestions.hint(for: entry.key, among: FindingCode.allCases.map(\.rawValue))
      throw mapping.fault("no finding has the code \(entry.key)\(hint)", at: key)
    }
    guard code.topic != .file else {
      throw mapping.fault("\(entry.key) means that something couldn't be read, so it is always an error", at: key)
    }
    let levels = Rules.Level.allCases.map { ($0.rawValue, $0) }
    rules.levels[code] = try choice(entry.value, "a rule's level", levels, in: mapping)
  }

  private mutating func readSubstitution(_ entry: Value.Member, in mapping: Mapping) throws {
    let value = entry.value.members == nil ? Value(object: ["text": entry.value]) : entry.value
    let details = try Mapping(
      value, keys: MappingKeys("a substitution", "file text"), in: mapping.source, code: .invalidConfiguration)
    let choices = try [
      details.text("file").map(Settings.Substitution.Replacement.file),
      details.text("text").map(Settings.Substitution.Replacement.text),
    ]
    .compactMap { $0 }
    guard choices.count == 1, !entry.key.utf8.isEmpty else {
      throw mapping.fault("a substitution needs a marker, and either file or text", at: entry.value)
    }
    substitutions.removeAll { $0.marker.elementsEqual(entry.key.utf8) }
    substitutions.append(Settings.Substitution(marker: Array(entry.key.utf8), replacement: choices[0]))
  }
}
