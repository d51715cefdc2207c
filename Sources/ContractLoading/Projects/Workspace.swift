import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import GraphQLTypes
import SwiftSource

/// A project on disk: its schema and operations, loaded, and its contract files, found.
package struct Workspace: Sendable {
  /// What was made of each contract that loads, in order, and the faults of those that don't.
  package struct Outputs<Output: Sendable>: Sendable {
    package var outputs: [Output] = []
    package var faults: [Finding] = []
    /// The text of the contracts and files that don't load, chosen or not.
    package var unloadedTexts: [[UInt8]] = []
  }

  package let configuration: Configuration
  package internal(set) var project: Project
  package let pairer: ReplyPairer
  package let contracts: ContractSet
  package let builtSchema: BuiltSchema
  let scope: Scope
  package let schemaLayout: SchemaLoader.Layout
  package let files: ProjectFiles
  package let sources: SourceLibrary
  package let earlierSchemas: @Sendable () -> [Schema]
  /// The operations that look like another service's.
  package let strangers = Once<[AppOperation]>()
  /// A finding for each project that shares files with this one, and couldn't be loaded to say which are its own.
  package var unsettled: [Finding] = []

  package var name: String? { configuration.projectName }
  package var swiftSources: SwiftSources? { sources.swift }
  package var modelComments: [ModelComment] { sources.modelComments }

  /// Every file that the project's paths lead to, those of its schema too.
  package var knownFiles: Set<Files.Identity> {
    files.identities.union(schemaLayout.parts.compactMap(\.file).identities)
  }

  /// The files of operations that give this run cases. One that can't be read does, since any contract may need it.
  package var chosenOperationFiles: [OperationCatalog.File] {
    project.catalog.files.filter { $0.parsed.isUnreadable || contracts.choice.includes($0.identity) }
  }

  /// The files that its contracts send as bodies.
  package var bodyFiles: [Files.Identity] {
    ContractSet(files.withoutFixtures).map(in: .project(project)) { [project] in $0.bodyFiles(under: project.settings)
    }.flatMap { $0 }
  }

  /// The files that any of its contract files includes, or sends as a body.
  package var includedFiles: Set<Files.Identity> {
    let used = ContractSet(files.withoutFixtures).map(in: .project(project), includingUnchosen: true) {
      $0.links.references + $0.bodyFiles(under: project.settings)
    }
    return Set(used.joined())
  }

  /// The same project, as it would be with those texts in place of some files.
  package func reading(drafts: [Files.Identity: [UInt8]]) -> Workspace {
    var edited = configuration
    edited.reader.drafts = drafts
    edited.conventions = project.settings.conventions
    var workspace = self
    workspace.project = Project(schema: project.schema, catalog: project.catalog, settings: edited.settings)
    return workspace
  }

  /// Checks each contract of this run.
  package func mapContracts<Output: Sendable>(_ transform: @escaping @Sendable (CheckedContract) -> Output)
    -> Outputs<Output>
  {
    mapContracts(includingUnchosen: false) { checked, _ in transform(checked) }
  }

  package func mapContracts<Output: Sendable>(
    includingUnchosen: Bool, _ transform: @escaping @Sendable (CheckedContract, _ isChosen: Bool) -> Output
  ) -> Outputs<Output> {
    let loaded = contracts.map(in: .project(project), includingUnchosen: includingUnchosen) { [project] file in
      let router = Router(file.contracts)
      let outputs = file.entries.filter { $0.contract != nil }.enumerated()
        .filter { includingUnchosen || $1.isChosen }
        .map { transform(CheckedContract(at: $0, in: router, project: project, pairing: $1.pairing), $1.isChosen) }
      return Outputs(outputs: outputs, faults: file.allFaults, unloadedTexts: file.unloadedTexts)
    }
    return Outputs(
      outputs: loaded.flatMap(\.outputs), faults: loaded.flatMap(\.faults),
      unloadedTexts: loaded.flatMap(\.unloadedTexts))
  }

  /// The names that the project's contracts give as `operations`, whichever of them this run has chosen.
  package var namesInSelectors: Set<Name> {
    let names = contracts.map(in: .project(project), includingUnchosen: true) { file in
      file.entries.filter { $0.pairing == nil }.compactMap(\.contract).flatMap { contract -> [Name] in
        if case .operations(let uses) = contract.selector { uses.map(\.name) } else { [] }
      }
    }
    return Set(names.joined())
  }

  /// Whether a project that shares the file has a schema that has changed.
  package func hasChangedRival(for path: String) -> Bool {
    !configuration.isHome(to: path) && contracts.shared.hasChangedRival(for: path, beside: project)
  }

  /// Whether neither the configuration nor the command line says where the app's files are.
  package var namesNoPaths: Bool {
    [scope.paths, configuration.contracts, configuration.operations, configuration.sources, configuration.fixtures]
      .allSatisfy(\.isEmpty)
  }

  package func nothingToCheck() -> Finding {
    let own = configuration.contracts.isEmpty ? [configuration.defaultContractFolder] : configuration.contracts
    let places =
      (scope.paths.isEmpty ? own : scope.paths) + configuration.operations + configuration.sources
      + configuration.fixtures
    let message =
      "no contracts or operations were found in \(listed(places)); name their folders, or run `contracts init`"
    return Finding(.nothingToCheck, message, at: nil)
  }
}
