import ContractBase
import ContractFiles
import ContractLoading

/// The `.contracts.yml` that `init` writes.
enum ConfigurationText {
  /// What all the projects have in common stands once, at the top.
  static func text(of projects: [Configuration], in folder: String) -> String {
    let settings = projects.map { Self.settings(of: $0, in: folder) }
    let baseline =
      projects[0].baseline.map { [Value.Member(Name("baseline"), Value(FilePath.relative($0, from: folder)))] } ?? []
    guard projects.count > 1 else { return Value(.object(settings[0] + baseline)).yaml }
    let common = settings[0].filter { member in
      settings.allSatisfy { $0[member.key]?.isEquivalent(to: member.value) == true }
    }
    let own = zip(projects, settings).map { project, settings in
      Value.Member(Name(project.projectName ?? ""), Value(.object(settings.filter { common[$0.key] == nil })))
    }
    return Value(.object(common + baseline + [Value.Member(Name("projects"), Value(.object(own)))])).yaml
  }

  private static func settings(of project: Configuration, in folder: String) -> [Value.Member] {
    func paths(_ list: [String]) -> Value? {
      let values =
        list.inclusions.map { SchemaLoader.isURL($0) ? $0 : FilePath.relative($0, from: folder) }
        + list.exclusions.map { "!" + FilePath.relative(String($0.dropFirst()), from: folder) }
      return values.count > 1 ? Value(values.map(Value.init)) : values.first.map(Value.init)
    }
    let settings = Value(object: [
      "schema": paths(project.schema), "operations": paths(project.operations), "sources": paths(project.sources),
      "fixtures": paths(project.fixtures), "client": project.conventions.client.map { Value($0.rawValue) },
    ])
    return settings.members ?? []
  }
}
