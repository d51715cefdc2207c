// swift-tools-version: 6.1
import PackageDescription

// iOS has no libyaml, so Apple hosts take the same C API from Yams, at whichever version the app already holds.
#if os(macOS)
  let packages: [Package.Dependency] = [.package(url: "https://github.com/jpsim/Yams.git", "5.0.0"..<"7.0.0")]
  let yaml: Target.Dependency = .product(name: "Yams", package: "Yams")
  let yamlTargets: [Target] = []
#else
  let packages: [Package.Dependency] = []
  let yaml: Target.Dependency = "CLibYAML"
  let yamlTargets: [Target] = [.systemLibrary(name: "CLibYAML", providers: [.apt(["libyaml-dev"])])]
#endif

// What an app's tests link, and its own tests. None of it uses `Process` or libxml2.
let libraryTargets: [Target] = [
  .target(name: "ContractBase"),
  .target(name: "GraphQLSyntax", dependencies: ["ContractBase"]),
  .target(name: "GraphQLTypes", dependencies: ["GraphQLSyntax"]),
  .target(name: "ContractThreads", dependencies: ["ContractBase"]),
  .target(name: "ContractFiles", dependencies: ["ContractThreads", yaml]),
  .target(name: "SwiftSource", dependencies: ["GraphQLSyntax", "ContractFiles"]),
  .systemLibrary(name: "CLibZ", providers: [.apt(["zlib1g-dev"])]),
  .target(name: "ContractCore", dependencies: ["GraphQLTypes", "ContractFiles", "CLibZ"]),
  .target(name: "ContractReplies", dependencies: ["ContractCore"]),
  .target(name: "ContractEngine", dependencies: ["ContractReplies"]),
  .target(name: "ContractLoading", dependencies: ["ContractEngine", "SwiftSource"]),
  .target(name: "ContractTransport", dependencies: ["ContractEngine"]),
  .target(name: "ContractServer", dependencies: ["ContractLoading"]),
  .target(name: "GraphQLContracts", dependencies: ["ContractTransport", "ContractServer"]),
  .target(name: "GraphQLContractsTesting", dependencies: ["GraphQLContracts"]),

  // Neither library links it, but the tests of `GraphQLTypes` do.
  .target(name: "SchemaChanges", dependencies: ["GraphQLTypes"]),
  .target(name: "TestSupport", dependencies: ["GraphQLContracts"], path: "Tests/TestSupport"),
  .testTarget(name: "ContractBaseTests", dependencies: ["TestSupport"]),
  .testTarget(name: "GraphQLSyntaxTests", dependencies: ["TestSupport"]),
  .testTarget(name: "GraphQLTypesTests", dependencies: ["TestSupport", "SchemaChanges"]),
  .testTarget(name: "ContractFilesTests", dependencies: ["TestSupport"]),
  .testTarget(name: "ContractCoreTests", dependencies: ["TestSupport"]),
  .testTarget(name: "ContractRepliesTests", dependencies: ["TestSupport"]),
  .testTarget(name: "ContractEngineTests", dependencies: ["TestSupport"]),
  .testTarget(name: "ContractLoadingTests", dependencies: ["TestSupport"]),
  .testTarget(name: "ContractTransportTests", dependencies: ["TestSupport"]),
  .testTarget(name: "ContractServerTests", dependencies: ["TestSupport"]),
  .testTarget(name: "GraphQLContractsTests", dependencies: ["TestSupport"]),
  .testTarget(name: "GraphQLContractsTestingTests", dependencies: ["TestSupport", "GraphQLContractsTesting"]),
]

let commandTargets: [Target] = [
  .target(name: "ProjectDoubts", dependencies: ["ContractLoading", "SchemaChanges"]),
  .target(name: "SwiftModels", dependencies: ["ContractLoading", "SchemaChanges"]),
  .target(name: "ContractReleases", dependencies: ["SwiftModels", "ProjectDoubts"]),
  .target(name: "ContractRunner", dependencies: ["ContractTransport", "ContractServer", "ContractReleases"]),
  .target(name: "ContractReports", dependencies: ["ContractRunner"]),
  .target(name: "ContractAuthoring", dependencies: ["ContractRunner"]),
  .executableTarget(name: "contracts", dependencies: ["ContractReports", "ContractAuthoring"]),
  .plugin(
    name: "ContractsCommand",
    capability: .command(
      intent: .custom(verb: "contracts", description: "Check stubbed GraphQL replies against a schema")),
    dependencies: ["contracts"]),
  .plugin(name: "VerifyContracts", capability: .buildTool(), dependencies: ["contracts"]),

  .target(name: "CommandSupport", dependencies: ["TestSupport", "ContractRunner"], path: "Tests/CommandSupport"),
  .testTarget(name: "SwiftModelsTests", dependencies: ["CommandSupport", "contracts"]),
  .testTarget(name: "ContractRunnerTests", dependencies: ["CommandSupport", "contracts"]),
  .testTarget(name: "ContractReportsTests", dependencies: ["CommandSupport", "contracts"]),
  .testTarget(name: "ContractAuthoringTests", dependencies: ["CommandSupport", "contracts"]),
  .testTarget(name: "CommandTests", dependencies: ["CommandSupport", "contracts"]),
  .executableTarget(name: "FillDriver", dependencies: ["GraphQLContracts"], path: "Tests/Integration/filler"),
]

let package = Package(
  name: "contracts",
  platforms: [.iOS(.v16), .macOS(.v13)],
  products: [
    .library(name: "GraphQLContracts", targets: ["GraphQLContracts"]),
    .library(name: "GraphQLContractsTesting", targets: ["GraphQLContractsTesting"]),
  ],
  dependencies: packages,
  targets: yamlTargets + libraryTargets
)

// To test a package, Xcode builds every target for the destination, and the command can't be built for iOS.
if Context.environment["CONTRACTS_LIBRARY_ONLY"] == nil {
  package.targets += commandTargets
  package.products += [
    .executable(name: "contracts", targets: ["contracts"]),
    .plugin(name: "ContractsCommand", targets: ["ContractsCommand"]),
    .plugin(name: "VerifyContracts", targets: ["VerifyContracts"]),
  ]
}
