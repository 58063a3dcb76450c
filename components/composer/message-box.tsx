import { ArrowUp } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { APP_SHORTCUTS } from "@/components/shell/shortcuts";
import { Button } from "@/components/ui/button";
import { useShortcut } from "@/components/ui/shortcut";

interface MessageBoxProps {
  value: string;
  placeholder: string;
  /** What the button says that it will do. */
  verb: string;
  /** It takes the focus each time that this becomes another reason. */
  focusFor?: string;
  disabled?: boolean;
  onChange: (text: string) => void;
  onSubmit: () => void;
  onEscape?: () => void;
  /** Controls before the button. */
  children?: ReactNode;
}

/** Safari ends the composition before it sends the key, and then only the code tells. */
const confirmsCandidate = ({ nativeEvent }: KeyboardEvent) => nativeEvent.isComposing || nativeEvent.keyCode === 229;

export function MessageBox(props: MessageBoxProps) {
  const { value, placeholder, verb, focusFor, disabled, onChange, onSubmit, onEscape, children } = props;
  const field = useRef<HTMLTextAreaElement>(null);
  const canSubmit = !disabled && value.trim() !== "";
  useShortcut(APP_SHORTCUTS.write, () => field.current?.focus());

  useEffect(() => {
    if (!focusFor) return;
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [focusFor]);

  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "";
    if (value) field.current.style.height = `${field.current.scrollHeight}px`;
  }, [value]);

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (confirmsCandidate(event)) return;
    if (event.key === "Escape") return onEscape ? onEscape() : event.currentTarget.blur();
    // A phone's keyboard has no other way to start a line.
    const startsLine = event.shiftKey || (matchMedia("(pointer: coarse)").matches && !event.metaKey && !event.ctrlKey);
    if (event.key !== "Enter" || startsLine) return;
    event.preventDefault();
    if (canSubmit) onSubmit();
  }

  return (
    <form
      className="rounded-xl border bg-raised shadow-xs has-[textarea:focus]:border-accent"
      onSubmit={(event) => {
        event.preventDefault();
        if (canSubmit) onSubmit();
      }}
    >
      <textarea
        ref={field}
        rows={1}
        dir="auto"
        aria-label="Message"
        className="block h-10 max-h-[35dvh] w-full resize-none bg-transparent px-3 pt-2.5 pb-1 text-[14px] touch:text-[16px] leading-6 outline-none placeholder:text-faint"
        placeholder={placeholder}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="flex items-center justify-end gap-1.5 px-1.5 pb-1.5">
        {children}
        <Button type="submit" size="sm" variant="primary" disabled={!canSubmit}>
          <ArrowUp className="size-3.5" /> {verb}
        </Button>
      </div>
    </form>
  );
}
