// swift-tools-version: 6.1
import PackageDescription

let package = Package(
  name: "LibraryBenchmark",
  platforms: [.macOS(.v13)],
  dependencies: [.package(name: "contracts", path: "../..")],
  targets: [
    .executableTarget(
      name: "LibraryBenchmark", dependencies: [.product(name: "GraphQLContracts", package: "contracts")],
      path: "Sources")
  ]
)
