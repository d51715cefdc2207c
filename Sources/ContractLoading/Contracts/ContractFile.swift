import ContractBase
import ContractCore
import ContractEngine
import ContractFiles

/// A contract file, with the contracts of the files that it includes in their places. `ContractFileReader` makes one.
package struct ContractFile: Sendable {
  /// A contract, or what is known of one that is broken.
  package struct Entry: Sendable {
    package var name: String
    package let location: Location
    package let contract: Contract?
    package var faults: [Finding]
    /// Whether it is a case of this run. The others stay, since they take part in routing.
    package var isChosen = true
    /// For a reply that was found with no selector: what it was taken to answer.
    package var pairing: Pairing?
    /// For a recording: the headers whose values must stay out of what is written from it.
    package var secretHeaders: [Header] = []
  }

  /// How a file is tied to others.
  struct Links: Sendable {
    /// The files that it includes or uses as bodies, of those that a scan would otherwise take for contract files.
    var references: Set<Files.Identity> = []
    var hasCycle = false
    /// Whether it lacks the contracts that repeated includes would add.
    var omitsRepeats = false
  }

  package let path: String
  package internal(set) var entries: [Entry] = []
  /// Those that belong to no single contract. If none of them is in a chosen file, they are left out.
  package internal(set) var faults: [Finding] = []
  /// The text of what couldn't be loaded, which may name body files.
  package internal(set) var unloadedTexts: [[UInt8]] = []
  var links = Links()

  package var contracts: [Contract] { entries.compactMap(\.contract) }
  /// The faults of the file and of its contracts.
  package var allFaults: [Finding] { faults + entries.filter(\.isChosen).flatMap(\.faults) }

  /// Where its contracts' body files are, if those lie beside them. It doesn't look at the disk.
  package var bodyPaths: [String] {
    entries.compactMap { entry in
      guard case .file(let name, _) = entry.contract?.reply?.body.content else { return nil }
      return FilePath.join(FilePath.folder(of: entry.location.source.path), name)
    }
  }

  /// The files that its contracts send as bodies.
  package func bodyFiles(under settings: Settings) -> [Files.Identity] {
    contracts.flatMap { contract in
      (contract.reply?.bodies ?? []).compactMap {
        $0.path(for: contract, under: settings).flatMap(Files.status)?.identity
      }
    }
  }
}

extension ContractFile.Entry {
  init(_ found: FoundContract, in project: Project, scenario: String) {
    do {
      let contract = try found.contract(in: project.catalog, scenario: scenario)
      self.init(
        name: contract.name, location: contract.location, contract: contract, faults: [],
        secretHeaders: found.secretHeaders)
    } catch {
      let fault = Finding(error).waivable(
        by: found.origin == .source ? .argument : project.settings.waiver(ofFixture: found.location.path))
      self.init(
        name: found.name ?? "request at line \(found.location.position.line)", location: found.location, contract: nil,
        faults: found.uncheckedReason == nil ? [fault] : [])
    }
  }
}
