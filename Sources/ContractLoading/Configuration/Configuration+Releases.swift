import ContractBase
import ContractFiles

/// Where a project's releases are. As with locks, each configuration and each project has a place of its own.
extension Configuration {
  package var allReleasesFolder: String { FilePath.join(defaultContractFolder, "releases") }

  /// Where `lock --release` writes: `contracts/releases`, `contracts/releases/shop`, or `contracts/releases/ios` for
  /// `ios.yml`.
  package var releaseFolder: String {
    let lock = LockPaths(in: folder, configuration: path, project: projectName).toWrite
    let stem = FilePath.removingSuffix(FilePath.name(of: lock))
    return stem == "schema" && projectName == nil ? allReleasesFolder : FilePath.join(allReleasesFolder, stem)
  }

  /// Until a configuration has releases of its own, it reads the default configuration's.
  package var releaseFolderToRead: String {
    Files.hasEntry(releaseFolder)
      ? releaseFolder : projectName.map { FilePath.join(allReleasesFolder, $0) } ?? allReleasesFolder
  }

  /// The projects of every configuration in its folder. Another tool's YAML names no file of a project.
  package func neighbours() -> [Configuration] { knownNeighbours.get(readNeighbours) }

  private func readNeighbours() -> [Configuration] {
    let names = ((try? Files.names(in: folder)) ?? []).filter {
      FileScanner.yamlSuffixes.contains(FilePath.suffix(of: $0))
    }
    let all: [Configuration] = names.compactMap { try? Configuration(path: FilePath.join(folder, $0)) }
    return all.flatMap(\.projects).filter { project in
      let lists: [[String]] = [project.schema, project.operations, project.contracts, project.sources]
      return project.projectName != nil || Configuration.defaultNames.contains(FilePath.name(of: project.path ?? ""))
        || !lists.allSatisfy(\.isEmpty)
    }
  }
}
