import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import ContractRunner

/// A mistake on the command line.
struct UsageError: Error {
  let message: String

  init(_ message: String) { self.message = message }
}

/// One command's arguments.
struct Arguments {
  enum Format: String, CaseIterable {
    case text, json, github
  }

  private(set) var positionals: [String] = []
  /// Those of the positionals that follow `--`, if it was given.
  private(set) var trailing: [String]?
  private var values: [String: [String]] = [:]

  init(_ words: ArraySlice<String>, options: [Option]) throws {
    var rest = words
    while let word = rest.popFirst() {
      if word == "--" {
        positionals += rest
        trailing = Array(rest)
        return
      }
      guard word.hasPrefix("-"), word != "-" else {
        positionals.append(word)
        continue
      }
      let parts = word.drop { $0 == "-" }.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(
        String.init)
      let flag = String(word.prefix { $0 != "=" })
      guard
        let option = options.first(where: { (word.hasPrefix("--") && $0.name == parts[0]) || $0.aliases.contains(flag) }
        )
      else {
        let hint =
          Suggestions.nearest(to: parts[0], among: options.map(\.name)).first
          ?? options.first { $0.name == parts[0] }?.name
        throw UsageError("unknown option \(flag)" + (hint.map { "; did you mean --\($0)?" } ?? ""))
      }
      guard option.repeats || option.value == nil || values[option.name] == nil else {
        throw UsageError("--\(option.name) is given twice")
      }
      guard let placeholder = option.value?.placeholder else {
        guard parts.count == 1 else { throw UsageError("--\(option.name) takes no value") }
        values[option.name] = []
        continue
      }
      guard let value = parts.count == 2 ? parts[1] : rest.first?.hasPrefix("--") == false ? rest.popFirst() : nil,
        !value.isEmpty
      else {
        throw UsageError("--\(option.name) needs a value: --\(option.name) \(placeholder)")
      }
      values[option.name, default: []].append(value)
    }
  }

  func has(_ option: Option) -> Bool { values[option.name] != nil }
  func all(_ option: Option) -> [String] { values[option.name] ?? [] }
  subscript(option: Option) -> String? { values[option.name]?.first }

  /// The option's value, converted; `convert` returns nil for one that isn't `expected`.
  func value<Converted>(_ option: Option, _ expected: String, _ convert: (String) -> Converted?) throws -> Converted? {
    guard let text = self[option] else { return nil }
    guard let converted = convert(text) else { throw UsageError("--\(option.name) must be \(expected), not \(text)") }
    return converted
  }

  func format(among formats: [Format] = Format.allCases) throws -> Format {
    try value(.format, listed(formats.map(\.rawValue))) { text in formats.first { $0.rawValue == text } } ?? .text
  }

  /// Throws if two of these outputs would go to one file.
  func requireOwnFiles(for outputs: [Option], defaults: [Option: String] = [:]) throws {
    let files = outputs.compactMap { self[$0] ?? defaults[$0] }
      .filter { Files.status($0)?.isRegular != false && Files.descriptor(behind: $0) == nil }
    guard Set(files.map { FilePath.relative(Files.realPath($0), from: ".") }).count == files.count else {
      throw UsageError("\(listed(outputs.map { "--" + $0.name }, "and")) must each have a file of their own")
    }
  }

  func network() throws -> NetworkOptions {
    var network = NetworkOptions()
    network.headers = try all(.header).map { text in
      let header = Header(
        text.prefix { $0 != ":" }.description.trimmed, text.drop { $0 != ":" }.dropFirst().description.trimmed)
      guard text.contains(":"), header.isValid else { throw UsageError("--header must be 'Name: value', on one line") }
      return header
    }
    let seconds = try value(.timeout, "a number of seconds, up to 86400") {
      Double($0).flatMap { $0 > 0 && $0 <= 86400 ? $0 : nil }
    }
    network.timeout = seconds ?? network.timeout
    return network
  }

  func inputs(takingPaths: Bool = true) throws -> Inputs {
    var inputs = Inputs()
    inputs.paths = takingPaths ? positionals : []
    inputs.schema = all(.schema)
    inputs.operations = all(.operations)
    inputs.sources = all(.sources)
    inputs.fixtures = all(.fixtures)
    inputs.projects = all(.project)
    inputs.configurationPath = self[.config]
    inputs.dialect = has(.voodoo) ? .voodoo : nil
    inputs.templates = try value(.templates, "a folder") { Files.isFolder($0) ? $0 : nil }
    inputs.against = self[.against]
    if inputs.against?.hasPrefix("git:") == false { inputs.soleProjectUse = "--against" }
    if has(.provider) { inputs.soleProjectUse = "--provider" }
    inputs.network = try network()
    return inputs
  }

  /// The real server that `option` names.
  func provider(_ option: Option = .provider) throws -> Provider.Options? {
    guard let url = self[option] else {
      if has(.allowMutations) { throw UsageError("--allow-mutations goes with --\(option.name)") }
      return nil
    }
    guard SchemaLoader.isURL(url) else { throw UsageError("--\(option.name) must be an http:// or https:// URL") }
    return Provider.Options(url: url, allowsMutations: has(.allowMutations))
  }
}
