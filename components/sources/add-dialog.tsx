import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { postJson } from "@/components/api/http";
import { Input, Select } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Labelled } from "@/components/ui/labelled";
import type { AddRootRequest } from "@/lib/model/roots";
import type { SourceStatus } from "@/lib/model/status";

const AS_TYPED = { autoCapitalize: "none", autoComplete: "off", spellCheck: false };

export function AddDialog({ sources, onClose }: { sources: SourceStatus[]; onClose: () => void }) {
  // Each agent's first usual folder is named after its kind.
  const agents = sources.filter((source) => source.name === source.kind);
  const [kind, setKind] = useState(agents[0]?.kind ?? "");
  const [path, setPath] = useState("");
  const [name, setName] = useState("");
  const adding = useMutation({
    mutationFn: (request: AddRootRequest) => postJson("/api/sources/add", request),
    onSuccess: onClose,
  });

  function submit() {
    if (!adding.isPending) adding.mutate({ kind, path, name: name.trim() || undefined });
  }

  const usualPath = agents.find((agent) => agent.kind === kind)?.path;
  return (
    <FormDialog
      title="Add a folder"
      verb={adding.isPending ? "Adding…" : "Add"}
      canSubmit={path.trim() !== ""}
      onSubmit={submit}
      onClose={onClose}
    >
      <Labelled label="Agent">
        <Select data-autofocus value={kind} onChange={(event) => setKind(event.target.value)}>
          {agents.map((agent) => (
            <option key={agent.kind} value={agent.kind}>
              {agent.agent}
            </option>
          ))}
        </Select>
      </Labelled>
      <Labelled label="Folder" hint={`On the machine that runs Threadkeep, and laid out like ${usualPath}`}>
        <Input {...AS_TYPED} value={path} onChange={(event) => setPath(event.target.value)} />
      </Labelled>
      <Labelled
        label="Name (optional)"
        hint="Starts its session ids. If the folder moves, add it under the same name to keep your marks."
      >
        <Input {...AS_TYPED} placeholder="old-laptop" value={name} onChange={(event) => setName(event.target.value)} />
      </Labelled>
      {adding.error && (
        <p role="alert" className="wrap-anywhere text-danger">
          {adding.error.message}
        </p>
      )}
    </FormDialog>
  );
}
