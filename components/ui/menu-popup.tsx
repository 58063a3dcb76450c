import clsx from "clsx";
import { Check, ChevronRight } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { Fragment } from "react";
import { Keys } from "./keys";
import type { MenuGroups, MenuItem, Submenu } from "./menu";

const PANEL = clsx(
  "z-50 max-h-(--radix-popper-available-height) min-w-52 max-w-72 overflow-y-auto",
  "rounded-lg border bg-raised p-1 text-ink shadow-float outline-none",
);
const ROW = clsx(
  "flex min-h-7.5 touch:min-h-11 cursor-default select-none items-center gap-2.5 rounded-md px-2 outline-none",
  "data-highlighted:bg-hover aria-disabled:text-faint aria-expanded:bg-hover",
);
const EDGE_GAP = 8;
/** On a narrower screen, a submenu lies over its menu. */
const ROOM_FOR_TWO = 640;
const OVERLAP = 170;

interface MenuPopupProps {
  label: string;
  groups: MenuGroups;
  align: "start" | "end";
  button: HTMLButtonElement | null;
  onClose: () => void;
}

export function MenuPopup({ label, groups, align, button, onClose }: MenuPopupProps) {
  // Everything outside a modal dialog is inert, so a menu that opens from one must be drawn inside it.
  const container = button?.closest("dialog");

  // The focus goes back first, so that a dialog which the item opens returns it to the button too.
  const close = () => {
    button?.focus({ preventScroll: true });
    onClose();
  };

  return (
    <DropdownMenu.Root open modal={false} onOpenChange={close}>
      <DropdownMenu.Trigger asChild>
        <span aria-hidden className="pointer-events-none absolute inset-0" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal container={container}>
        <DropdownMenu.Content
          loop
          aria-label={label}
          aria-labelledby={undefined}
          align={align}
          sideOffset={4}
          collisionPadding={EDGE_GAP}
          className={PANEL}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onInteractOutside={(event) => {
            // The button's own click closes the menu; closing it here as well would open it again.
            if (event.target instanceof Node && button?.contains(event.target)) event.preventDefault();
          }}
        >
          {groups
            .filter((group) => group.length > 0)
            .map((group, index) => (
              <Fragment key={group[0]?.label}>
                {index > 0 && <DropdownMenu.Separator className="-mx-1 my-1 h-px bg-line" />}
                <Group entries={group} container={container} />
              </Fragment>
            ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Group({ entries, container }: { entries: (MenuItem | Submenu)[]; container?: HTMLElement | null }) {
  const reasons = entries.map((entry) => ("items" in entry ? undefined : entry.refused));
  return entries.map((entry, index) =>
    "items" in entry ? (
      <Nested key={entry.label} submenu={entry} container={container} />
    ) : (
      <Item key={entry.label} item={entry} sharesReasonWithNext={reasons[index] === reasons[index + 1]} />
    ),
  );
}

function Nested({ submenu, container }: { submenu: Submenu; container?: HTMLElement | null }) {
  const { icon: Icon, label, detail, items } = submenu;
  return (
    <DropdownMenu.Sub>
      <DropdownMenu.SubTrigger className={ROW}>
        {Icon && <Icon className="text-muted" />}
        <span className="flex-1">{label}</span>
        <span className="truncate text-faint text-xs">{detail}</span>
        <ChevronRight className="size-3.5 text-faint" />
      </DropdownMenu.SubTrigger>
      <DropdownMenu.Portal container={container}>
        <DropdownMenu.SubContent
          sideOffset={innerWidth < ROOM_FOR_TWO ? -OVERLAP : 2}
          collisionPadding={EDGE_GAP}
          className={PANEL}
        >
          <Group entries={items} />
        </DropdownMenu.SubContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Sub>
  );
}

/** A refused item stays focusable, so that a screen reader reaches its reason. */
function Item({ item, sharesReasonWithNext }: { item: MenuItem; sharesReasonWithNext: boolean }) {
  const { icon: Icon, label, refused, checked, danger, detail, shortcut, onSelect } = item;
  const Row = checked === undefined ? DropdownMenu.Item : DropdownMenu.CheckboxItem;
  return (
    <>
      <Row
        checked={checked}
        textValue={label}
        aria-disabled={refused ? true : undefined}
        title={refused}
        className={clsx(ROW, danger && "text-danger")}
        onSelect={(event) => (refused ? event.preventDefault() : onSelect())}
      >
        {Icon && <Icon className={clsx(!danger && !refused && "text-muted")} />}
        <span className="flex-1 truncate">{label}</span>
        {detail && <span className="text-faint text-xs tabular-nums">{detail}</span>}
        {shortcut && !refused && <Keys shortcut={shortcut} />}
        {checked !== undefined && <Check className={clsx("size-3.5 text-accent", !checked && "invisible")} />}
      </Row>
      {refused && !sharesReasonWithNext && (
        <p aria-hidden className="max-w-60 pr-2 pb-1.5 pl-8.5 text-faint text-xs">
          {refused}
        </p>
      )}
    </>
  );
}
