import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractReplies
import GraphQLTypes

/// What a file among `fixtures` holds: a reply, a batch of them, a HAR file's exchanges, or WireMock's mappings.
package struct FixtureFile: Sendable {
  package private(set) var replies: [FoundReply] = []
  private(set) var contracts: [FoundContract] = []
  private(set) var faults: [Finding] = []
  /// The files that its mappings send as bodies.
  private(set) var bodyFiles: [String] = []

  /// Whether it may hold requests too, to judge by its path.
  static func mayBeTraffic(_ path: String) -> Bool { isHAR(path) || path.split(separator: "/").contains("mappings") }
  private static func isHAR(_ path: String) -> Bool { FilePath.suffix(of: path) == "har" }

  package init(path: String, settings: Settings) {
    let text = Result { try settings.reader.text(path) }
    let document = Result {
      try TextFile.parsing(Self.isHAR(path) ? text.get() : settings.substituted(text.get()), JSONParser.parse)
    }
    let name = FilePath.removingSuffix(FilePath.name(of: path))
    if Self.isHAR(path) || (try? document.get())?.root["log"]?["entries"]?.items?.first?["request"] != nil {
      do { contracts = try HARFile(document.get()).contracts } catch {
        var fault = Finding(error).placed(at: .line(1, of: path))
        fault.location = fault.location?.withoutText
        faults = [fault]
      }
      if contracts.isEmpty, faults.isEmpty {
        replies = [
          Self.reply(
            .json(ValueDocument(root: Value(.null), source: Source(path: path, bytes: []))), named: name, in: path)
        ]
      }
    } else if let mappings = try? WireMockFile(document.get(), reader: settings.reader) {
      (contracts, replies, bodyFiles) = (mappings.contracts, mappings.replies, mappings.bodyFiles)
    } else if case let bytes = (try? text.get())?.bytes ?? [],
      !settings.isSubstituted(path) || SourceFile.mentionsEnvelope(bytes)
    {
      replies = Self.reply(Self.content(of: document, text: bytes, in: path), named: name, in: path).batch
    }
  }

  private static func content(of document: Result<ValueDocument, any Error>, text: [UInt8], in path: String)
    -> FoundReply.Content
  {
    do { return .json(try document.get()) } catch {
      var fault = Finding(error).placed(at: .line(1, of: path))
      if let marker = fault.marker { fault.message += "; if the tests replace \(marker), say so under `substitutions`" }
      return .broken(fault, text: text)
    }
  }

  private static func reply(_ body: FoundReply.Content, named name: String, in path: String) -> FoundReply {
    FoundReply(
      form: .fixture, name: name, location: .line(1, of: path), body: body,
      hints: [name, FilePath.name(of: FilePath.folder(of: path))])
  }

  /// Whether it has a request that the project's schema knows a root field of, or that names one of its operations.
  package func hasRequest(to project: Project) -> Bool { contracts.contains { $0.isOfService(of: project) } }

  /// Whether it is a HAR file that can't be read.
  package var isBroken: Bool { !faults.isEmpty }
}

extension FoundContract {
  func isOfService(of project: Project) -> Bool {
    switch try? contract(in: project.catalog, scenario: "").selector {
    case .operations(let names):
      project.catalog.operations.isEmpty || names.contains { !project.catalog.named($0.name).isEmpty }
    case let selector: selector?.queries.contains { $0.rootsKnown(to: project.schema) > 0 } == true
    }
  }
}

extension [FoundContract] {
  /// An app's traffic has the requests of its analytics and its like too. Those to a host of which no schema of the
  /// project, present or earlier, knows anything are skipped, if it knows another host's.
  func settingAsideOtherServices(of project: Project, earlier: () -> [Schema]) -> [FoundContract] {
    let byHost = Dictionary(grouping: self, by: \.host)
    let others = byHost.filter { _, contracts in
      byHost.count > 1
        && contracts.allSatisfy { found in
          guard let sent = try? found.contract(in: project.catalog, scenario: "").selector?.queries.first else {
            return false
          }
          return sent.rootsKnown(to: project.schema) == 0 && earlier().allSatisfy { sent.rootsKnown(to: $0) == 0 }
        }
    }
    return map { contract in
      guard others.count < byHost.count, let host = contract.host, others[host] != nil else { return contract }
      var skipped = contract
      skipped.uncheckedReason = "it went to \(host.split(separator: "@").last ?? ""), which is another service"
      return skipped
    }
  }
}
