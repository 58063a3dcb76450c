import { useMutation } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import { postJson } from "@/components/api/http";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Input, Select } from "@/components/ui/field";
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

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!adding.isPending) adding.mutate({ kind, path, name: name.trim() || undefined });
  }

  const usualPath = agents.find((agent) => agent.kind === kind)?.path;
  return (
    <Dialog title="Add a folder" onClose={onClose}>
      <form onSubmit={submit} onChange={() => adding.isError && adding.reset()} className="flex flex-col gap-3.5 pt-1">
        <Labelled label="Agent">
          {(props) => (
            <Select {...props} data-autofocus value={kind} onChange={(event) => setKind(event.target.value)}>
              {agents.map((agent) => (
                <option key={agent.kind} value={agent.kind}>
                  {agent.agent}
                </option>
              ))}
            </Select>
          )}
        </Labelled>
        <Labelled label="Folder" hint={`On the machine that runs Threadkeep, and laid out like ${usualPath}`}>
          {(props) => <Input {...props} {...AS_TYPED} value={path} onChange={(event) => setPath(event.target.value)} />}
        </Labelled>
        <Labelled
          label="Name (optional)"
          hint="Starts its session ids. If the folder moves, add it under the same name to keep your marks."
        >
          {(props) => (
            <Input
              {...props}
              {...AS_TYPED}
              placeholder="old-laptop"
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          )}
        </Labelled>
        {adding.error && (
          <p role="alert" className="wrap-anywhere text-danger">
            {adding.error.message}
          </p>
        )}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!path.trim()}>
            {adding.isPending ? "Adding…" : "Add"}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

interface LabelledProps {
  label: string;
  hint?: string;
  children: (props: { id: string; "aria-describedby"?: string }) => ReactNode;
}

function Labelled({ label, hint, children }: LabelledProps) {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div className="flex flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="wrap-anywhere text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
